# Build from the repository's root: docker build --file deploy/Dockerfile .
FROM python:3.13-slim AS build
WORKDIR /source
RUN python -m venv /opt/corehill
COPY requirements.txt requirements-postgresql.txt ./
RUN /opt/corehill/bin/pip install --no-cache-dir --no-deps --requirement requirements.txt \
    --requirement requirements-postgresql.txt
COPY . .
RUN /opt/corehill/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
# A new volume takes the owner of the folder that it covers.
RUN useradd --uid 10001 --no-create-home --home-dir /nonexistent --shell /usr/sbin/nologin corehill \
    && install -d -o corehill -g corehill -m 700 /var/lib/corehill /var/cache/corehill
COPY --from=build /opt/corehill /opt/corehill
ENV PATH=/opt/corehill/bin:$PATH
ENV COREHILL_DATA=/var/lib/corehill
ENV COREHILL_LOG_FORMAT=json
ENV MARS_CACHE_DIR=/var/cache/corehill
USER 10001
EXPOSE 8000 8025
CMD ["corehill", "serve", "--host", "0.0.0.0"]
