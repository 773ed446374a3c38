"""What people have said of photos: label files, answers and the vocabulary."""
