"""Times scBoolSeq's fit and binarize, without the reading: scboolseq_binarise.py DATA.csv"""

import importlib
import json
import sys
import time

pd = importlib.import_module("pandas")
scboolseq = importlib.import_module("scboolseq")

frame = pd.read_csv(sys.argv[1], dtype=float)
started = time.perf_counter()
states = scboolseq.scBoolSeq().fit(frame).binarize(frame)
seconds = time.perf_counter() - started
print(json.dumps({"seconds": seconds, "undecided": float(states.isna().to_numpy().mean())}))
