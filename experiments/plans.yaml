# What `make papers` and `make results` run, one data set at a time. `run` goes into params.yaml.
papers:
  about: The papers' own settings, and our recipe until it stops improving.
  downloads: Corel5k, the LabelMe subset, VOC 2007 (450 MB), AlexNet (233 MB), DenseNet201 (81 MB)
  takes: by estimate, half a day on 2 cores; on a GPU it has not been timed
  datasets:
    voc2007:
      run:
        train_cm: [plain_cnn_paper, dccnn_paper, cm_supplement_paper, plain_cnn_long, dccnn_long, cm_supplement_long]
      repeats:  # from seeds 0, 1 and 2, unless others are named. An entry's runs continue one another
        stable:
          - of: cm_supplement_paper
            seeds: [1]
            runs: {cm_supplement_paper: {}, cm_supplement_stable: {epochs: 500, patience: 50}}
        ablations:
          - {of: cm_supplement, runs: {whole: {}}}
          - {of: cm_supplement, runs: {no_dilation: {dilation: false}}}
          - {of: cm_supplement, runs: {no_supplement: {supplement: false}}}
          - {of: cm_supplement, runs: {no_inception: {inception: false}}}
        seeds:
          - {of: cm_supplement_paper, seeds: [2], runs: {cm_supplement_paper: {}}}
          # These two soon overfit, so the rest of their 100 epochs would gain nothing.
          - {of: dccnn_paper, seeds: [1, 2], runs: {dccnn_paper: {patience: 12}}}
          - {of: plain_cnn_paper, seeds: [1, 2], runs: {plain_cnn_paper: {patience: 12}}}
    labelme:
      run:
        finetune: [densenet_paper, densenet_long]
        refine_crf: [cnn-densenet_paper, cnn-densenet_long]
    corel5k:
      run:
        finetune: [alexnet]
        extract: [alexnet]
        extract_tuned: [alexnet]
        train_ecc: [alexnet, alexnet_tuned]

results:
  about: Fusion, and the papers' methods with lighter settings that suit a CPU.
  downloads: Corel5k, the LabelMe subset, VOC 2007 (450 MB), and 5.2 GB of pretrained weights
  takes: about two hours on 2 cores
  datasets:
    corel5k:
      run:
        finetune: [deepcc]
        extract: [densenet, fast, best, max]
        extract_tuned: [deepcc]
        train_ecc: [densenet, deepcc_tuned]
        train_fusion: [fast, best, max]
      chain_parts: deepcc_tuned
    labelme:
      run:
        finetune: [densenet, densenet_weak]
        refine_crf: [cnn-densenet, cnn-densenet_weak]
        extract: [fast, best]
        train_fusion: [fast, best]
    voc2007:
      run:
        train_cm: [plain_cnn, dccnn, cm_supplement]
        extract: [fast, best, max]
        train_fusion: [fast, best, max]
