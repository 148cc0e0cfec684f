"""Score records with a pretrained model. Only `model`, `loading` and `int8` need the extra `teacher`."""
