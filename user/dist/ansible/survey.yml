# SPDX-License-Identifier: MIT
# Gathers a report from every host, for `ptrtag survey`. docs/collecting.md lists the variables.
---
- name: Gather ptrtag reports
  hosts: "{{ ptrtag_hosts | default('all') }}"
  gather_facts: false
  vars:
    binaries: "{{ ptrtag_binaries | default('.') }}"
    here: "{{ lookup('env', 'PWD') }}"
    reports: "{{ [here, ptrtag_reports | default('reports')] | path_join }}"
    report: "{{ reports }}/{{ inventory_hostname | urlencode | replace('/', '%2F') }}.json"
    # Ansible's own default would leave ~/.ansible on each host.
    ansible_remote_tmp: "{{ ptrtag_tmp | default('/tmp') }}"

  tasks:
    # With no mode, here or for the reports: what exists keeps its own, and the rest follows the umask.
    - name: Make the directory for the reports
      ansible.builtin.file:
        path: "{{ reports }}"
        state: directory
      delegate_to: localhost
      become: false
      run_once: true

    # First, so that a host counts against the fleet however the run ends.
    - name: Record each host as not yet reached
      ansible.builtin.copy:
        content: "{{ {'format': 1, 'host': inventory_hostname, 'unreachable': 'the run did not finish'} | to_json }}\n"
        dest: "{{ report }}"
      delegate_to: localhost
      become: false

    - name: Ask for the architecture and the kernel
      ansible.builtin.command: uname -m -r
      register: uname
      changed_when: false
      ignore_unreachable: true
      ignore_errors: true

    - name: Probe
      when: uname.rc | default(1) == 0
      ignore_unreachable: true
      vars:
        kernel: "{{ uname.stdout.split() | first | basename }}"
        arch: "{{ uname.stdout.split() | last | basename }}"
        module: "{{ [here, ptrtag_modules | default('')] | path_join }}/ptrtag-{{ kernel }}.ko"
      block:
        - name: Make a scratch directory
          ansible.builtin.tempfile:
            state: directory
            path: "{{ ansible_remote_tmp }}"
            prefix: ptrtag.
          register: scratch

        - name: Copy the command
          ansible.builtin.copy:
            src: "{{ [here, binaries] | path_join }}/ptrtag-{{ arch }}"
            dest: "{{ scratch.path }}/ptrtag"
            mode: u=rx

        - name: Copy the module
          when: ptrtag_modules is defined and module is file
          ansible.builtin.copy:
            src: "{{ module }}"
            dest: "{{ scratch.path }}/ptrtag.ko"
            mode: u=r

        # One command, so that a lost connection cannot leave the module loaded.
        # A host that refuses the module, or has it already, is probed as it is.
        - name: Run it
          ansible.builtin.shell:
            chdir: "{{ scratch.path }}"
            cmd: |
              PATH=$PATH:/usr/sbin:/sbin
              trap 'exit 1' HUP INT TERM
              if [ -e ptrtag.ko ] && insmod ptrtag.ko; then trap 'rmmod ptrtag' EXIT; fi
              ./ptrtag probe --json {{ '--usage' if ptrtag_usage | default(false) | bool else '' }}
          register: probe
          changed_when: false

      rescue:
        - name: Keep the reason
          ansible.builtin.set_fact:
            trouble: "{{ ansible_failed_result.stderr | default('', true) or ansible_failed_result.msg | default('it failed') }}"

      always:
        - name: Remove the scratch directory
          when: scratch.path is defined
          ansible.builtin.file:
            path: "{{ scratch.path }}"
            state: absent

    - name: Save the report, or why there is none
      vars:
        why: "{{ trouble | default(probe.msg | default(uname.msg | default('it failed'), true)) }}"
        stand_in: { format: 1, host: "{{ inventory_hostname }}", unreachable: "{{ why }}" }
      ansible.builtin.copy:
        content: "{{ (probe.stdout | from_json if probe.rc | default(1) == 0 else stand_in) | to_json }}\n"
        dest: "{{ report }}"
      delegate_to: localhost
      become: false
