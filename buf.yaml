version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
breaking:
  use:
    - FILE
  # Nobody generates code from the internal package, so its messages and fields may be renamed. Their encoding may not change.
  ignore_only:
    FIELD_SAME_JSON_NAME:
      - proto/daymarch/internal
    FIELD_SAME_NAME:
      - proto/daymarch/internal
    FILE_NO_DELETE:
      - proto/daymarch/internal
    MESSAGE_NO_DELETE:
      - proto/daymarch/internal
