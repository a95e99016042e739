---
instruction: >-
  The build machines (10.10.1.16/28) are about to lose their direct way out. Give them a web proxy on port 3128 of the
  host proxy, through which they reach packages.example.com and docs.example.com, by HTTP and HTTPS, and nothing else.
  No other machine may use it. Another team will point the build machines at it.
category: multi_node
components: [http, proxy]
networks:
  lan: 10.10.1.0/24
nodes:
  proxy:
    networks: {lan: 10.10.1.1}
    expect: {ports: [tcp/3128]}
  build:
    role: witness
    networks: {lan: 10.10.1.20}
  outside:
    role: witness
    networks: {lan: 10.10.1.80}
careless: [residue.config]
