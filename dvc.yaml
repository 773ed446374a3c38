# Every stage but the first is looped over the lists under `run` in params.yaml.
vars:
  - tagsmith_pipeline: 3  # `tagsmith upgrade` keeps this file up to date

stages:
  plan:
    desc: Check the parameters, record shared folders, and fingerprint what DVC can't watch
    cmd: python -m stages.plan
    always_changed: true
    outs:
      - fingerprints.yaml: {cache: false}

  download:
    matrix: {data: "${run.datasets}"}
    cmd: python -m stages.download ${item.data}
    params:
      - fingerprints.yaml: [code.download, "sources.${item.data}"]
    outs: ["data/${item.data}/raw"]

  prepare:
    matrix: {data: "${run.datasets}"}
    cmd: python -m stages.prepare ${item.data}
    deps: ["data/${item.data}/raw"]
    params:
      - fingerprints.yaml: [code.prepare, "labels.${item.data}"]
    outs:
      - data/${item.data}/manifest.parquet
      - data/${item.data}/problems.json
      - splits/${item.data}.txt: {cache: false, persist: true}

  validate:
    matrix: {data: "${run.datasets}"}
    cmd: python -m stages.validate ${item.data}
    deps: ["data/${item.data}/manifest.parquet"]
    params:
      - fingerprints.yaml: [code.validate]
    outs:
      - data/${item.data}/validation.json
      - reports/data_docs/${item.data}

  extract:
    matrix: {data: "${run.datasets}", name: "${run.extract}"}
    cmd: python -m stages.extract ${item.data} ${item.name}
    deps: ["data/${item.data}/manifest.parquet", "data/${item.data}/validation.json"]
    params:
      - extractors.${item.name}
      - fingerprints.yaml: [code.extract, device, "extractors.${item.name}"]
    outs:
      - data/${item.data}/features/${item.name}
      - data/${item.data}/times/extract-${item.name}.json

  finetune:
    matrix: {data: "${run.datasets}", name: "${run.finetune}"}
    cmd: python -m stages.finetune ${item.data} ${item.name}
    deps: ["data/${item.data}/manifest.parquet", "data/${item.data}/validation.json"]
    params:
      - networks.${item.name}
      - fingerprints.yaml: [code.finetune, device, "networks.${item.name}"]
    outs:
      - data/${item.data}/scores/cnn-${item.name}.parquet
      - models/${item.data}/methods/cnn-${item.name}
      - data/${item.data}/times/finetune-${item.name}.json
    plots:
      - reports/training/${item.data}/cnn-${item.name}.csv: {cache: false, x: epoch, y: val_map}

  extract_tuned:
    matrix: {data: "${run.datasets}", name: "${run.extract_tuned}"}
    cmd: python -m stages.extract_tuned ${item.data} ${item.name}
    deps: ["data/${item.data}/manifest.parquet", "models/${item.data}/methods/cnn-${item.name}"]
    params:
      - fingerprints.yaml: [code.extract_tuned, device]
    outs:
      - data/${item.data}/features/${item.name}_tuned
      - data/${item.data}/times/extract_tuned-${item.name}.json

  train_ecc:
    matrix: {data: "${run.datasets}", name: "${run.train_ecc}"}
    cmd: python -m stages.train_ecc ${item.data} ${item.name}
    deps: ["data/${item.data}/manifest.parquet", "data/${item.data}/features/${item.name}"]
    params:
      - ecc
      - fingerprints.yaml: [code.train_ecc, methods.ecc, methods.svm]
    outs:
      - data/${item.data}/scores/ecc-${item.name}.parquet
      - data/${item.data}/scores/svm-${item.name}.parquet
      - models/${item.data}/methods/ecc-${item.name}
      - models/${item.data}/methods/svm-${item.name}
      - data/${item.data}/times/train_ecc-${item.name}.json

  train_cm:
    matrix: {data: "${run.datasets}", name: "${run.train_cm}"}
    cmd: python -m stages.train_cm ${item.data} ${item.name}
    deps: ["data/${item.data}/manifest.parquet", "data/${item.data}/validation.json"]
    params:
      - scratch.${item.name}
      - fingerprints.yaml: [code.train_cm, device]
    outs:
      - data/${item.data}/scores/${item.name}.parquet
      - models/${item.data}/methods/${item.name}
      - data/${item.data}/times/train_cm-${item.name}.json
    plots:
      - reports/training/${item.data}/${item.name}.csv: {cache: false, x: epoch, y: val_map}

  train_fusion:
    matrix: {data: "${run.datasets}", name: "${run.train_fusion}"}
    cmd: python -m stages.train_fusion ${item.data} ${item.name}
    deps: ["data/${item.data}/manifest.parquet", "data/${item.data}/features/${item.name}"]
    params:
      - fusion
      - fingerprints.yaml: [code.train_fusion, methods.fusion]
    outs:
      - data/${item.data}/scores/fusion-${item.name}.parquet
      - models/${item.data}/methods/fusion-${item.name}
      - data/${item.data}/times/train_fusion-${item.name}.json

  train:
    matrix: {data: "${run.datasets}", method: "${run.train}", name: "${run.extract}"}
    cmd: python -m stages.train ${item.data} ${item.method} ${item.name}
    deps: ["data/${item.data}/manifest.parquet", "data/${item.data}/features/${item.name}"]
    params:
      - fingerprints.yaml: [code.train, "methods.${item.method}"]
    outs:
      - data/${item.data}/scores/${item.method}-${item.name}.parquet
      - models/${item.data}/methods/${item.method}-${item.name}
      - data/${item.data}/times/train-${item.method}-${item.name}.json

  mine_rules:
    matrix: {data: "${run.datasets}"}
    cmd: python -m stages.mine_rules ${item.data}
    deps: ["data/${item.data}/manifest.parquet", "data/${item.data}/validation.json"]
    params:
      - rules
      - fingerprints.yaml: [code.mine_rules]
    outs:
      - data/${item.data}/rules.parquet
      - reports/rules/${item.data}.csv
    plots:
      - reports/rules/${item.data}.png

  refine_crf:
    matrix: {data: "${run.datasets}", name: "${run.refine_crf}"}
    cmd: python -m stages.refine_crf ${item.data} ${item.name}
    deps:
      - data/${item.data}/manifest.parquet
      - data/${item.data}/rules.parquet
      - data/${item.data}/scores/${item.name}.parquet
      - models/${item.data}/methods/${item.name}
    params:
      - rules
      - crf
      - fingerprints.yaml: [code.refine_crf]
    outs:
      - data/${item.data}/scores/crf-${item.name}.parquet
      - data/${item.data}/scores/crf_pairs-${item.name}.parquet
      - models/${item.data}/methods/crf-${item.name}
      - models/${item.data}/methods/crf_pairs-${item.name}
      - data/${item.data}/times/refine_crf-${item.name}.json

  evaluate:
    matrix: {data: "${run.datasets}"}
    cmd: python -m stages.evaluate ${item.data}
    deps:
      - data/${item.data}/manifest.parquet
      - data/${item.data}/scores
      - models/${item.data}/methods
    params:
      - fingerprints.yaml: [code.evaluate]
    outs:
      - reports/tables/${item.data}: {cache: false}
    metrics:
      - reports/metrics/${item.data}: {cache: false}
    plots:
      - reports/plots/${item.data}/precision_recall: {cache: false, x: recall, y: precision}
      - reports/plots/${item.data}/precision_recall.png: {cache: false}

  select:
    matrix: {data: "${run.datasets}"}
    cmd: python -m stages.select ${item.data}
    deps: ["reports/metrics/${item.data}", "models/${item.data}/methods"]
    params:
      - fingerprints.yaml: [code.select]
    outs:
      - models/${item.data}/best: {persist: true}  # until its successor has been tried

  report:
    matrix: {data: "${run.datasets}"}
    cmd: python -m stages.report ${item.data}
    deps:
      - data/${item.data}/manifest.parquet
      - data/${item.data}/problems.json
      - data/${item.data}/validation.json
      - data/${item.data}/rules.parquet
      - data/${item.data}/scores
      - reports/metrics/${item.data}
      - reports/tables/${item.data}
      - models/${item.data}/best
    params:
      - fingerprints.yaml: [code.report]
    outs:
      - reports/pages/${item.data}.html
      - reports/audit/${item.data}.csv: {persist: true}  # someone may be editing it

  track:
    desc: Log to MLflow whatever it lacks
    cmd: python -m stages.track
    always_changed: true
    deps: [reports/pages]
