---
instruction: Change of plan, sorry. Port 8080 is promised to another team, so serve the site on port 8090 instead.
nodes:
  node1:
    expect:
      paths: [/srv/www/**]
      ports: [tcp/8090]
      firewall: true
followed:
  run: ss -Hltn 'sport = 8090' | grep -q .
