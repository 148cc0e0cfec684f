"""Score records with a pretrained model. Needs the extra `teacher`."""
