"""The author's form and the learner's input for each kind of question."""
