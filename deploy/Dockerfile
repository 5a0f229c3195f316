# Build from the project's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim
ARG EXTRAS=server
# Tesseract reads scans, in the languages named here and English. LibreOffice reads .doc, .rtf, .odt, .xls and .ods.
ARG OCR_LANGUAGES="deu fra ita nld spa"
RUN apt-get update \
    && apt-get install -y --no-install-recommends libreoffice-writer-nogui libreoffice-calc-nogui tesseract-ocr \
        $(printf 'tesseract-ocr-%s ' ${OCR_LANGUAGES}) \
    && rm -r /var/lib/apt/lists/*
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
