# What `dvc repro` runs. Each list feeds the stage of its name, for every data set.
# docs/parameters.md describes every key.
run:
  datasets: [demo]
  finetune: [densenet]                    # from `networks`; gives cnn-densenet
  extract: [densenet, fast]               # from `extractors`
  extract_tuned: [densenet]               # from `finetune`; gives the features densenet_tuned
  train_ecc: [densenet, densenet_tuned]   # from the features; gives ecc-densenet, svm-densenet, ...
  refine_crf: [cnn-densenet]              # any method; gives crf-cnn-densenet, crf_pairs-cnn-densenet
  train_cm: [cm_supplement]               # from `scratch`; its baselines are plain_cnn and dccnn
  train_fusion: [fast]                    # from the features; gives fusion-fast
  train: []                               # from `estimators`, on each of `extract`; gives <name>-fast, ...

device: auto        # auto, cpu, cuda or mps
cluster: null       # a Ray cluster for `extract`: auto, or HOST:PORT
shared_folders: []  # folders under `dvc add` that `dvc repro` keeps up to date

datasets:
  demo:
    split: {val: 0.2, test: 0.2}
  corel5k:
    source: https://github.com/Lihit/SML/archive/f0c453d2426d09527a7b6a227188dbe201e3d3e5.zip
    split: {val: 0.111}
  labelme:
    source: http://www.cs.unc.edu/~jtighe/Papers/ECCV10/siftflow/SiftFlowDataset.zip
    split: {val: 0.2, test: 0.2}
    max_labels: 60
  voc2007:
    source: http://host.robots.ox.ac.uk/pascal/VOC/voc2007/VOCtrainval_06-Nov-2007.tar
    split: {val: 0.1}
  voc2012:
    source: http://host.robots.ox.ac.uk/pascal/VOC/voc2012/VOCtrainval_11-May-2012.tar
    split: {val: 0.1}

extractors:
  fast: {backbones: [dinov2-small]}
  best: {backbones: [siglip2-base, dinov2-small]}
  max: {backbones: [siglip2-large]}
  alexnet: {backbones: [alexnet]}
  densenet: {backbones: [densenet201.tv_in1k]}

networks:
  # Light enough for a CPU. The papers' own settings follow, and `make papers` runs them.
  densenet:
    backbone: densenet201.tv_in1k
    tune: last_block
    augment: false
    learning_rate: 1e-4
    head_learning_rate: 1e-3
    epochs: 8
    patience: 3
  densenet_weak:  # stopped early, to leave the CRF room
    {backbone: densenet201.tv_in1k, augment: false, head_learning_rate: 1e-3, epochs: 1}
  deepcc:
    backbone: densenet201.tv_in1k
    tune: last_block
    augment: false
    loss: softmax
    crops: true
    learning_rate: 2e-4
    head_learning_rate: 2e-3
    schedule: cosine
    epochs: 6
  densenet_paper:
    backbone: densenet201.tv_in1k
    tune: all
    learning_rate: 1e-4
    weight_decay: 0
    augment: false
    epochs: 20
    patience: 20
  densenet_long:  # `densenet`, until it stops improving
    backbone: densenet201.tv_in1k
    tune: last_block
    augment: false
    learning_rate: 1e-4
    head_learning_rate: 1e-3
    epochs: 100
    patience: 8
  alexnet:
    backbone: alexnet
    tune: all
    loss: softmax
    crops: true
    learning_rate: 3e-5
    head_learning_rate: 1e-3
    epochs: 30

scratch:
  cm_supplement: {architecture: cm_supplement, learning_rate: 1e-3, schedule: cosine, epochs: 20, patience: 8}
  plain_cnn: {architecture: plain_cnn, learning_rate: 1e-3, schedule: cosine, epochs: 20, patience: 8}
  dccnn: {architecture: dccnn, learning_rate: 1e-3, schedule: cosine, epochs: 20, patience: 8}
  cm_supplement_long: {architecture: cm_supplement, learning_rate: 1e-3, schedule: cosine, epochs: 100, patience: 30}
  plain_cnn_long: {architecture: plain_cnn, learning_rate: 1e-3, schedule: cosine, epochs: 100, patience: 30}
  dccnn_long: {architecture: dccnn, learning_rate: 1e-3, schedule: cosine, epochs: 100, patience: 30}
  cm_supplement_paper:
    {architecture: cm_supplement, loss: squared_error, learning_rate: 1e-5, weight_decay: 0, augment: false, epochs: 100, patience: 100}
  plain_cnn_paper:
    {architecture: plain_cnn, loss: squared_error, learning_rate: 1e-3, schedule: warm_up, weight_decay: 0, augment: false, epochs: 100, patience: 100}
  dccnn_paper:
    {architecture: dccnn, loss: squared_error, learning_rate: 1e-3, schedule: warm_up, weight_decay: 0, augment: false, epochs: 100, patience: 100}

ecc: {chains: 10, subset: 0.67, C: 1.0, seed: 0}
rules: {min_support: 0.002, min_confidence: 0.0}
crf: {pair_penalty: 10.0}
fusion: {label_names: true, correlations: true, shortcut: true}

estimators: {}  # your own, as in  forest: {file: forest.py, settings: {n_estimators: 200}}
mlflow: {pictures_to: null}  # the server that may be sent the report, with its copies of photos
