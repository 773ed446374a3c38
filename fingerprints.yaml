code:
  download: d64b669b33c14762
  prepare: 64538bd3f17570d4
  validate: 0d7cd47483c8d073
  extract: 12222f30f17f929f
  finetune: 27a71a00c17c81dc
  extract_tuned: 89c24f6c101d3f9e
  train_ecc: ebcc790df3571eb1
  train_cm: 564c1f7cc144999a
  train_fusion: 3395c94d1ec36dc1
  train: ffb4768c8e3c0e7f
  mine_rules: ef5ea9cc18ae947a
  refine_crf: 1c5ee7fb9450326c
  evaluate: ac5cbc7c3d3d1f57
  select: 0543ee138ed0b381
  report: 7638b3e394408168
methods:
  fusion: 74995e5a9ca62ecc
  ecc: 4bf3966d34f9eebc
  svm: a83ecb2a88d445ce
device: auto
sources:
  demo: 427ed4628b358f88
labels:
  demo: ecb7572a82e62bda
extractors:
  densenet: adaa9776f5ae40d1
  fast: 77c279e59ae26b28
networks:
  densenet: adaa9776f5ae40d1
