# Solido's images. Build from the root of the checkout:
#   docker build -f infra/images/Dockerfile -t solido:0.1.0 .
#   docker build -f infra/images/Dockerfile -t solido-qe:7.5 --target qe .
#   docker build -f infra/images/Dockerfile -t solido-mlip:cuda --target mlip --build-arg MLIP=python-cuda .
# A conda environment works only at the path where it was made, so every stage has the same SOLIDO_HOME.

FROM debian:12-slim AS base
RUN useradd --uid 10001 --user-group --home-dir /tmp solido
ENV SOLIDO_HOME=/opt/solido-home
WORKDIR /tmp

FROM base AS installer
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl g++
COPY scripts /opt/solido/scripts
COPY infra /opt/solido/infra
COPY lib/engines /opt/solido/lib/engines


FROM installer AS qe-installed
RUN /opt/solido/scripts/provision qe

# For Jobs that run pw.x on CPUs. On GPUs, use a vendor's build.
FROM base AS qe
COPY --from=qe-installed $SOLIDO_HOME/engines/qe $SOLIDO_HOME/engines/qe
ENV PATH=$SOLIDO_HOME/engines/qe/bin:$PATH
USER 10001:10001


FROM installer AS mlip-installed
ARG MLIP=python
RUN /opt/solido/scripts/provision "$MLIP"

# For Jobs that run a potential. MLIP is python (SevenNet), mace or uma, with -cuda for GPUs. Each Job brings the weights.
FROM base AS mlip
ARG MLIP=python
COPY --from=mlip-installed $SOLIDO_HOME/engines/$MLIP $SOLIDO_HOME/engines/$MLIP
ENV PATH=$SOLIDO_HOME/engines/$MLIP/bin:$PATH NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001:10001


FROM installer AS solido-installed
# A pod cannot install, so name every environment that studies will need. Workers with a GPU need python-cuda.
ARG ENGINES="qe sssp python molecules icet"
RUN /opt/solido/scripts/provision node $ENGINES
COPY . /opt/solido
RUN /opt/solido/scripts/provision packages
# This proves the image, and leaves the compiled model that spares each worker a slow start.
RUN SOLIDO_OFFLINE=1 SOLIDO_DATA=/tmp/data /opt/solido/scripts/solido run "Lattice constant of Si with SevenNet" \
  && chmod -R a+rX $SOLIDO_HOME/potentials /opt/solido

# The services, the solido command, and the containers that stage a Job's files.
FROM base AS solido
COPY --from=solido-installed $SOLIDO_HOME/engines $SOLIDO_HOME/engines
COPY --from=solido-installed $SOLIDO_HOME/potentials $SOLIDO_HOME/potentials
COPY --from=solido-installed /opt/solido /opt/solido
COPY infra/images/solido /usr/local/bin/solido
ENV PATH=$SOLIDO_HOME/engines/node/bin:$SOLIDO_HOME/engines/python/bin:$SOLIDO_HOME/engines/qe/bin:$PATH \
  NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001:10001
ENTRYPOINT ["solido"]
