---
- name: Choose a driver
  set_fact:
    node_driver: systemd
  when: node_driver is undefined

- name: Write the configuration
  template:
    src: "{{ item }}.j2"
    dest: "/etc/{{ item }}"
  loop: [kubelet.yaml, kubeadm.yaml, runtime.toml]

- name: Write the patches
  copy: {content: "{{ item.patch }}", dest: /etc/patch}
  loop: "{{ node_patches }}"

- name: Label the node
  command: "label {{ node_labels }}"
  when: node_labels is defined and node_labels is mapping

- {name: Start nginx, command: nginx, when: node_balancer == 'nginx'}
- {name: Start haproxy, command: haproxy, when: node_balancer == 'haproxy'}
- {name: Pull the agent, command: "pull agent:v{{ node_agent_version }}"}

- name: Try what may fail
  ignore_errors: true
  fail: {msg: forgiven}

- name: Stop where the node says so
  fail: {msg: not certain}
  when: answer.rc != 0

- name: Annotate the node
  command: "annotate {{ item.key }}"
  loop: "{{ node_notes | dict2items }}"
  when: node_notes is defined and node_notes is mapping

- name: Collect the node's marks
  set_fact: {all_marks: "{{ all_marks | d([]) + [item] }}"}
  loop: "{{ node_marks | d([]) }}"
  when: node_marks is defined and node_marks is not mapping

- include_role: {name: "plugin/{{ node_plugin }}"}

- {name: Configure containerd, template: {src: containerd.toml.j2, dest: /etc/containerd/config.toml}}
- {name: Configure CoreDNS, template: {src: coredns-config.yml.j2, dest: /etc/coredns-config.yml}}
