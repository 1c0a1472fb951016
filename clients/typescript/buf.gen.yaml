version: v2
clean: true
inputs:
  - directory: ../../proto
    paths: [../../proto/daymarch/v1]
  - directory: ../proto
plugins:
  - local: protoc-gen-es
    out: src/generated
    opt: [target=ts, import_extension=js]
