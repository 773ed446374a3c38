code:
  download: f8d221df40302e2f
  prepare: 2bdf269b33bbc081
  validate: d66540e84d257c00
  extract: fe3380349ec1929e
  finetune: 220d011eb7f6b699
  extract_tuned: 5c6f4a1a3752e637
  train_ecc: 3a9b59653b29de60
  train_cm: 96311060172fcc20
  train_fusion: b518237cba9733f3
  train: 76e53c7d18c3a9e4
  mine_rules: 30ee94b4b6f94dcb
  refine_crf: abd60b3d3550524a
  evaluate: 837f28127a673134
  select: cc937c9051f505da
  report: 7d182723ac4aa995
methods:
  fusion: 143484b813305227
  ecc: a9339f06f2b39af6
  svm: 6a207cdf239e4583
device: auto
sources:
  demo: 427ed4628b358f88
labels:
  demo: e6544c980aab90f9
extractors:
  densenet: adaa9776f5ae40d1
  fast: 77c279e59ae26b28
networks:
  densenet: adaa9776f5ae40d1
