/**
 * @file
 * All of libasyncbool. context.h states the rules that every function follows.
 */
#ifndef ASYNCBOOL_ASYNCBOOL_H
#define ASYNCBOOL_ASYNCBOOL_H

#include <asyncbool/analysis.h>
#include <asyncbool/attractors.h>
#include <asyncbool/builder.h>
#include <asyncbool/chain.h>
#include <asyncbool/context.h>
#include <asyncbool/course.h>
#include <asyncbool/csr.h>
#include <asyncbool/dag.h>
#include <asyncbool/decision.h>
#include <asyncbool/diagram.h>
#include <asyncbool/dynamics.h>
#include <asyncbool/formats.h>
#include <asyncbool/fundamental.h>
#include <asyncbool/graph.h>
#include <asyncbool/map.h>
#include <asyncbool/network.h>
#include <asyncbool/operational.h>
#include <asyncbool/priority.h>
#include <asyncbool/questions.h>
#include <asyncbool/response.h>
#include <asyncbool/result.h>
#include <asyncbool/screen.h>
#include <asyncbool/start.h>
#include <asyncbool/weights.h>
#include <asyncbool/wiring.h>

#endif
