---
# For ansible-builder, from a checkout after `make dist`. docs/campaigns.md says how to use it under AWX.
version: 3
images:
  base_image:
    name: debian:bookworm-slim
options:
  package_manager_path: /usr/bin/apt-get
dependencies:
  python_interpreter:
    python_path: /opt/venv/bin/python3
  ansible_core:
    package_pip: ansible-core
  ansible_runner:
    package_pip: ansible-runner
additional_build_files:
  - src: dist/*.whl
    dest: wheels
additional_build_steps:
  prepend_base:
    - RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates python3-apt python3-venv
    - RUN python3 -m venv /opt/venv
    - ENV PATH=/opt/venv/bin:$PATH
  append_final:
    - COPY _build/wheels /tmp/wheels
    - RUN pip install "$(echo /tmp/wheels/*.whl)[openstack,parquet]" && rm -r /tmp/wheels
    - RUN ansible-playbook aftermath.lab.setup
