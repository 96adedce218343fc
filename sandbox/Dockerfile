# The ground of every Docker sandbox. A host's packages and an agent's program are added as further layers.
# BASE is `host.image`, or else $PXBENCH_IMAGE. It needs apt, unless it has Python 3 and git already.
ARG BASE=node:22-bookworm-slim
FROM ${BASE}

USER root
RUN if ! command -v git || ! python3 -c "import ensurepip"; then \
        apt-get update \
        && apt-get install -y --no-install-recommends ca-certificates git procps python3 python3-pip python3-venv \
        && rm -rf /var/lib/apt/lists; \
    fi
# Only opencode needs this, and says so if it is missing, so an image with no apt or no network still builds.
RUN command -v rg || { apt-get update && apt-get install -y --no-install-recommends ripgrep; rm -rf /var/lib/apt/lists; }

# Files that a job may read keep their paths, and some lie under /root.
RUN sed -i '/^[^:]*:[^:]*:1000:/d' /etc/passwd /etc/group \
    && echo 'dev:x:1000:1000:dev:/home/dev:/bin/sh' >> /etc/passwd \
    && echo 'dev:x:1000:' >> /etc/group \
    && mkdir -p /home/dev /workspace \
    && chown 1000:1000 /home/dev /workspace \
    && chmod 755 /root

USER 1000:1000
WORKDIR /workspace
