"""Times scBoolSeq's fit and binarize, without the reading: scboolseq_binarise.py DATA.csv"""

import json
import sys
import time

import pandas as pd
from scboolseq import scBoolSeq

frame = pd.read_csv(sys.argv[1], dtype=float)
started = time.perf_counter()
states = scBoolSeq().fit(frame).binarize(frame)
seconds = time.perf_counter() - started
print(json.dumps({"seconds": seconds, "undecided": float(states.isna().to_numpy().mean())}))
