# Build from the project's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim
ARG EXTRAS=server
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[${EXTRAS}]" \
    && rm -r /source \
    && useradd --create-home legalindex \
    && install -d -o legalindex -m 700 /data
USER legalindex
ENV LEGALINDEX_DATA=/data LEGALINDEX_LOG=json
VOLUME /data
EXPOSE 8000
CMD ["legalindex", "web", "--bind", "0.0.0.0:8000"]
