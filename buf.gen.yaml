version: v2
clean: true
plugins:
  - local: protoc-gen-es
    out: lib/wire/generated
    opt: target=ts
