---
# Never run on VyOS.
- node: router1
  config: &configure |
    priority=$((200 - 50 * $(uname -n | tr -dc 12)))
    for number in 1 2; do
      set high-availability vrrp group lan$number interface eth$number
      set high-availability vrrp group lan$number vrid $number
      set high-availability vrrp group lan$number priority $priority
      set high-availability vrrp group lan$number address 10.25.$number.1/24
      set high-availability vrrp sync-group gateway member lan$number
    done
    commit
    save

- {node: router2, config: *configure}
