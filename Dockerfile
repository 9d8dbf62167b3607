FROM python:3.11-slim

# LightGBM needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 \
    && rm -r /var/lib/apt/lists/*
# The CPU build of torch is gigabytes smaller, and only converts models.
RUN pip install --no-cache-dir --upgrade pip \
    && pip install --no-cache-dir torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt /source \
    && useradd --create-home enlaza \
    && install -d -o enlaza /data

USER enlaza
ENV ENLAZA_COLLECTIONS=/data/collections ENLAZA_HOST=0.0.0.0 ENLAZA_LOG_FORMAT=json
# The converted models go into the image, so that a container needs no network.
RUN HF_HOME=/tmp/hub enlaza setup && rm -r /tmp/hub

VOLUME /data
EXPOSE 50051
# `docker stop` waits 10 s, and the server takes up to 120 to finish: run with --stop-timeout 125.
ENTRYPOINT ["enlaza"]
CMD ["serve"]
