# What `make papers` and `make results` put under `run` in params.yaml, one data set at a time.
papers:
  about: The papers' own settings, on their own data sets.
  downloads: Corel5k, the LabelMe subset, VOC 2012 (2 GB), AlexNet (233 MB), DenseNet201 (81 MB)
  takes: by estimate, about an hour on a GPU, and about a day on 2 cores
  runs:
    corel5k:
      finetune: [alexnet]
      extract: [alexnet]
      extract_tuned: [alexnet]
      train_ecc: [alexnet, alexnet_tuned]
    labelme:
      finetune: [densenet_paper]
      refine_crf: [cnn-densenet_paper]
    voc2012:
      train_cm: [plain_cnn_paper, dccnn_paper, cm_supplement_paper]

results:
  about: The committed results. The papers' methods run with lighter settings that suit a CPU.
  downloads: Corel5k, the LabelMe subset, VOC 2007 (450 MB), and 1.7 GB of pretrained weights
  takes: about an hour and a half on 2 cores
  runs:
    corel5k:
      finetune: [deepcc]
      extract: [densenet, fast, best]
      extract_tuned: [deepcc]
      train_ecc: [densenet, deepcc_tuned]
      train_fusion: [fast, best]
    labelme:
      finetune: [densenet]
      refine_crf: [cnn-densenet]
      extract: [fast, best]
      train_fusion: [fast, best]
    voc2007:
      train_cm: [plain_cnn, dccnn, cm_supplement]
      extract: [fast, best]
      train_fusion: [fast, best]
