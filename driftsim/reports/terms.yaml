# Of agreement.
raw agreement: How often two raters gave an item the same label.
Cohen's kappa: Agreement between two raters beyond what chance gives. 0 is chance, and 1 is perfect.
Fleiss' kappa: The same for any number of raters, where each item has equally many labels.
Krippendorff's alpha: Like kappa, but labels may be missing, and on a scale a near miss counts for something.
precision: Of the items that the rater put in this class, the share that the key has there too.
recall: Of the items that the key has in this class, the share that the rater put there too.
accuracy: The share of labels that match the key.
