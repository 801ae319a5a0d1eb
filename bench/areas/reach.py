"""Shortest paths to a condition, and counts of the states in reach, against AEON.py."""

import math
import re
import zlib

from harness import PROGRAMS, ROOT, Bench, Model, Ratio, agree, run_once

SECONDS = 2.0
COUNTED_SHARE = 3  # one model in so many gets a count, which AEON.py often cannot finish
# The models, each with the condition to reach.
GOALS = """
    001:v_IFNB1gene=0 002:v_PIP_4=0 003:v_pRB=1 005:v_ADD=0 007:v_Coup_fti=0 009:v_Apoptosis=0
    010:v_GATAs=1 015:v_Exocytosis=0 017:v_Gzmb=0 021:v_HH_protein=1 022:v_AID=1
    025:v_Proliferation=0 026:v_B=0 042:v_Meta=1 046:v_DP=1 047:v_Targets=1 050:v_F_Actin=0
    059:v_GROWTH=0 061:v_Bcatenin_H=0 073:v_Cd19=1 075:v_MMPs=1 086:v_Metastasis=1 099:v_HAG_T=1
    110:v_CtrAb=0 111:v_Apoptosis_phenotype=1 118:v_ISG_expression_antiviral_response_phenotype=1
    126:v_NFKB1_NFKNIA_complex=0 127:v_transcription_of_proinflammatory_proteins_phenotype=0
    133:v_MGP=0 134:v_JUND=0 145:v_Bcl_2_m=0 151:v_ANERGY=1 153:v_Proliferation_b1=0 169:v_Gt=1
    174:v_AKT=1 181:v_Cdc20=1 183:v_Apoptosis_b1=0 198:v_Eve_b1=0 199:v_AKT=1 206:v_emt=1
    207:v_A2M=0 217:v_neuron_space_death_phenotype=0 219:v_TFEB_14_3_3_complex=0 225:v_CASP3=0
    233:v_E2F1=0 241:v_proliferation_survival_TH1_phenotype=0
    243:v_apoptosis_M1_macrophage_phenotype=0 250:v_v31_Apoptosis_b1=1 254:v_v316_Apoptosis_b1=1
    258:v_v1219_Apoptosis_b1=0
"""


def start_of(model: Model) -> str:
    """Each variable starts at the lowest bit of its name's CRC-32."""
    names = set(re.findall(r"\bv_\w+", model.path.read_text()))
    return ",".join(f"{name}={zlib.crc32(name.encode()) & 1}" for name in sorted(names))


def compare(bench: Bench, title: str, questions: list[tuple[Model, list[str]]]) -> None:
    headings = ["AEON.py", "its search", "ours", "ratio", "to its search"]
    table = bench.table(title, "model", "variables", "answer", *headings)
    if table is None:
        return
    peer = [bench.python("biodivine-aeon"), ROOT / "bench" / "programs" / "aeon_reach.py"]
    for model, goal in questions:
        question = [start_of(model), *goal]
        our = bench.time(PROGRAMS / "time-reach", model.path, *question, timeout=SECONDS)
        answer = our.json()["result"] if our.finished else None
        ours = our.json()["seconds"] if answer is not None else math.inf
        their = run_once(
            [str(word) for word in (*peer, model.path, SECONDS, *question)], 5 * SECONDS
        )
        whole = search = math.inf
        if their.output:
            whole, (their_answer, search) = their.json()["seconds"], their.json()["result"]
            if answer is not None:
                agree(model.name, answer, their_answer)
        ratios = Ratio(whole, ours), Ratio(search, ours)
        shown = "-" if answer is None else str(answer)
        table.add(model.name, model.variables, shown, whole, search, ours, *ratios)
    table.close()


def run(bench: Bench) -> None:
    models = bench.published(1, 10**6)
    goals = dict(entry.split(":") for entry in GOALS.split())
    chosen = sorted((m for m in models if m.name in goals), key=lambda model: model.variables)
    compare(bench, "Shortest paths", [(model, [goals[model.name]]) for model in chosen])
    compare(bench, "States in reach", [(model, []) for model in chosen[1::COUNTED_SHARE]])
