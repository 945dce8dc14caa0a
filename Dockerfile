FROM python:3.13-slim AS build
# gunicorn's fast parser has no wheel for Linux. The compiler stays in this stage.
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev
WORKDIR /src
COPY pyproject.toml README.md ./
COPY service service
RUN python -m venv /opt/gin-rummy \
    && /opt/gin-rummy/bin/pip wheel --no-cache-dir --no-deps --wheel-dir /dist . \
    && /opt/gin-rummy/bin/pip install --no-cache-dir --only-binary :all: --no-binary gunicorn-h1c \
        "$(ls /dist/*.whl)[archive,fast,push]"

FROM python:3.13-slim
# redis-server is for running alone, with no REDIS_URL.
RUN apt-get update \
    && apt-get install -y --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home gin \
    && install -d -o gin /data
COPY --from=build /opt/gin-rummy /opt/gin-rummy
ENV PATH="/opt/gin-rummy/bin:$PATH" GIN_HOST=0.0.0.0 GIN_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
# The start period leaves time for a migration. It ends with the first good check.
HEALTHCHECK --interval=10s --timeout=5s --start-period=1h \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('PORT') or 8000)); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["gin-rummy"]
CMD ["serve"]
