"""WS-BERT models, processor and pipeline: the code that travels with a model to the Hub."""
