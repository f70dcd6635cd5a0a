"""Running encoders in ONNX Runtime: writing their graphs, opening them, and finding what is quickest on this CPU.

`sessions`, `folders`, `kinds` and `ranking` import no torch, so a model that has its graph starts quickly.
"""
