//! A seccomp filter for the few ways out that namespaces leave open.

use std::collections::BTreeMap;

use anyhow::Result;
use nix::libc;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule, TargetArch,
};

/// On x86-64, each call has a second number with this bit set.
const X32: i64 = 0x4000_0000;

/// As bubblewrap reads it. None on a processor that the filter's compiler does not know.
pub(super) fn filter() -> Result<Option<Vec<u8>>> {
    let Ok(processor) = TargetArch::try_from(std::env::consts::ARCH) else { return Ok(None) };
    // A virtual machine's sockets to its host belong to no network namespace.
    let is_vsock = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, libc::AF_VSOCK.try_into()?)?;
    let refused = [
        (libc::SYS_socket, vec![SeccompRule::new(vec![is_vsock])?]),
        // It can open a socket without the call above.
        (libc::SYS_io_uring_setup, Vec::new()),
        // The user's keyrings hold Kerberos tickets and the like.
        (libc::SYS_keyctl, Vec::new()),
        (libc::SYS_add_key, Vec::new()),
        (libc::SYS_request_key, Vec::new()),
    ];
    let mut rules = BTreeMap::new();
    for (call, conditions) in refused {
        #[allow(clippy::useless_conversion, reason = "a call's number has 32 bits on some processors")]
        let call = i64::from(call);
        rules.insert(call | X32, conditions.clone());
        rules.insert(call, conditions);
    }
    // Programs expect that a kernel may lack these, and do without.
    let missing = SeccompAction::Errno(libc::ENOSYS.try_into()?);
    let program = BpfProgram::try_from(SeccompFilter::new(rules, SeccompAction::Allow, missing, processor)?)?;
    let bytes = program
        .iter()
        .flat_map(|step| [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat());
    Ok(Some(bytes.collect()))
}
