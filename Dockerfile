FROM python:3.12-slim AS build
ENV PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY src src
RUN python -m venv /opt/lyra \
    && /opt/lyra/bin/pip install --quiet --constraint constraints.txt ".[postgres,neo4j]"

FROM python:3.12-slim
# libgomp is for the embedded model. The env file is empty until one is mounted over it.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home lyra \
    && install -d -m 700 -o lyra -g lyra /data /cache \
    && install -D -m 644 /dev/null /etc/lyra/env
COPY --from=build /opt/lyra /opt/lyra
ENV PATH=/opt/lyra/bin:$PATH LYRA_HOME=/data LYRA_CACHE=/cache PYTHONUNBUFFERED=1
USER 1000:1000
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 7077 7078 7081 7090
HEALTHCHECK --interval=30s --timeout=15s --start-period=2m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 7078); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["lyra", "serve", "--env-file", "/etc/lyra/env", "--host", "0.0.0.0", \
    "--port", "7078", "--port", "7077", "--port", "7081", "--port", "7090"]
