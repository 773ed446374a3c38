code:
  download: 4c33698ab3711e5d
  prepare: eb40dcd94554624e
  validate: 351d674a0b5d9ad1
  extract: 8e75779c99bd148a
  finetune: 7563fa7ac7edab58
  extract_tuned: 0f0d96a7fcc54208
  train_ecc: 43b279046f323a78
  train_cm: ae68694de61e6651
  train_fusion: b61e16319cfc21f0
  train: 8bc41e09ca2eec59
  mine_rules: e5e5cf225fa4c00d
  refine_crf: dc9ccf7590d179d6
  evaluate: 1e6057567b4d98a7
  select: 361e3d853f172c7a
  report: 44f091370c89f2bd
methods:
  fusion: 837cfca00b635d3c
  ecc: 659dfd0231832cfa
  svm: 7f4d26b33fb2d8f8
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
