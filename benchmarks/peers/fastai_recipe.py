"""fastai's recipe for several labels an image: `fastai_recipe.py TRAIN.csv TEST.csv SCORES.csv`.

It prints the seconds from reading the table to a trained model.
"""

import sys
import time

import pandas as pd
from fastai.vision.all import ImageDataLoaders, Resize, aug_transforms, vision_learner

train, test, scores = sys.argv[1:]
start = time.perf_counter()
loaders = ImageDataLoaders.from_df(
    pd.read_csv(train, keep_default_na=False),
    path="/",
    valid_col="is_valid",
    label_delim="|",
    item_tfms=Resize(224),
    batch_tfms=aug_transforms(),
)
learner = vision_learner(loaders, "resnet18.tv_in1k")
with learner.no_bar():
    learner.fine_tune(4, 3e-2)
    seconds = time.perf_counter() - start
    predicted, _ = learner.get_preds(dl=loaders.test_dl(pd.read_csv(test)))
pd.DataFrame(predicted.numpy(), columns=list(loaders.vocab)).to_csv(scores, index=False)
print(seconds)
