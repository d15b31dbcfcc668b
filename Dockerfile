FROM python:3.12-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home triage \
    && install -d -o triage -m 700 /data /data/darknet-triage

COPY pyproject.toml README.md LICENSE /source/
COPY grammars /source/grammars
COPY kb /source/kb
COPY triage /source/triage
RUN pip install --no-cache-dir "/source[all]"

USER 1000
# The database, the App's secrets and the dashboard's token are in /data/darknet-triage. It is made
# above, as Docker would make it root's when a file is mounted into it.
ENV XDG_DATA_HOME=/data
# Fetches the sentence model and learns the examples now, so that no reporter waits for it.
RUN TRIAGE_DB=/tmp/first.db triage ask "How do I train?" >/dev/null && rm /tmp/first.db* \
    && test -f ~/.cache/darknet-triage/sentence-model-*/onnx/model_quantized.onnx
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["triage"]
CMD ["serve", "--host", "0.0.0.0"]
