version: v2
clean: true
inputs:
  - directory: ../proto
    paths: [../proto/daymarch/v1]
plugins:
  - local: protoc-gen-es
    out: generated
    opt: [target=dts, json_types=true, import_extension=js]
