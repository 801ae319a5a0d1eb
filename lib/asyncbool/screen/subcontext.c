#include "screen/subcontext.h"

#include "base/memory.h"

static int
poll_job(void *user, const char *stage, double fraction)
{
    struct ab_subcontext *subcontext = user;

    (void)stage;
    (void)fraction;
    if (subcontext->stop == AB_OK)
        subcontext->stop = base_poll(subcontext->job, 0);
    return subcontext->stop != AB_OK;
}

void
ab_subcontext_open(ab_context *job, struct ab_subcontext *subcontext)
{
    *subcontext = (struct ab_subcontext){.ctx = {.account = job->account,
                                                 .c_locale = job->c_locale,
                                                 .threads = job->threads,
                                                 .vector_bits = job->vector_bits,
                                                 .progress = poll_job,
                                                 .progress_user = subcontext,
                                                 .stage = job->stage},
                                         .job = job};
}

ab_status
ab_subcontext_close(struct ab_subcontext *subcontext)
{
    ab_context_clear_warnings(&subcontext->ctx);
    base_free((void *)subcontext->ctx.warnings);
    return subcontext->stop != AB_OK ? subcontext->stop : base_poll(subcontext->job, 1);
}
