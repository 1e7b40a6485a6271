package ingot.status;

import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.annotation.EnumNaming;
import ingot.status.report.BmcFault;
import ingot.status.report.ImageState;

/**
 * Why a host or a cluster is not Ready, or has a condition, and what the operator should do about it.
 *
 * <p>Alerts use the names, so they never change. The decision that shows a remedy fills in its {braces}. When a cluster
 * runs out of time, {@code ClusterStatusRules} cuts "Wait, or" from a remedy that goes on with "see" or "look".
 */
@EnumNaming(EnumNamingStrategies.UpperCamelCaseStrategy.class)
public enum Reason {
    CHECKING_BMC(Kind.UNDER_WAY, "Wait; ingot is asking the BMC."),
    NO_STATUS_YET(
            Kind.UNDER_WAY,
            "Push your commit, then pull the status. If no status comes, check that the daemon is running."),
    FETCHING_IMAGE(Kind.UNDER_WAY, "Wait; ingot reboots no host before its image is verified."),
    WAITING_FOR_SLOT(Kind.UNDER_WAY, "Wait, or raise maxInstalling in the Fleet."),
    WAITING_FOR_PEERS(Kind.UNDER_WAY, "Wait; ingot is counting the hosts that this revision disturbs."),
    CHANGING_POWER(Kind.UNDER_WAY, "Wait; ingot is telling the BMC to switch the host."),
    NETWORK_BOOTING(Kind.UNDER_WAY, "Wait, or follow the boot with: ingot logs {host}"),
    INSTALLING(Kind.UNDER_WAY, "Wait, or follow the install with: ingot logs {host}"),
    ERASING(Kind.UNDER_WAY, "Wait, or follow the erasure with: ingot logs {host}"),
    FIRST_BOOTING(Kind.UNDER_WAY, "Wait, or follow the boot with: ingot console {host}"),

    JOINING(Kind.UNDER_WAY, "Wait, or follow the join with: ingot console {host}"),
    WAITING_FOR_CLUSTER(Kind.UNDER_WAY, "Wait, or see what the cluster waits for: ingot status"),
    WAITING_FOR_CONTROL_PLANE(Kind.UNDER_WAY, "Wait, or see what the control-plane hosts wait for: ingot status"),
    WAITING_FOR_NODES(Kind.UNDER_WAY, "Wait, or see what those hosts wait for: ingot status"),
    APPLYING_COMPONENTS(Kind.UNDER_WAY, "Wait; ingot applies the components in order."),
    WAITING_FOR_GATE(
            Kind.UNDER_WAY, "Wait, or look at that object with the kubeconfig from: ingot kubeconfig {cluster}"),
    WAITING_FOR_TURN(Kind.UNDER_WAY, "Wait, or raise maxUnavailable."),
    DRAINING(Kind.UNDER_WAY, "Wait; ingot stops the host only once its pods have left."),
    REBOOTING(Kind.UNDER_WAY, "Wait, or follow the restart with: ingot console {host}"),
    BURNING_IN(Kind.UNDER_WAY, "Wait, or follow the test with: ingot logs {host}"),
    WAITING_FOR_BURN_IN(Kind.UNDER_WAY, "Wait, or raise maxBurningIn in the Fleet if the rack's power allows that."),
    FLASHING(Kind.UNDER_WAY, "Wait, and leave the power of the machine and of its BMC alone."),
    BMC_NAME_NOT_RESOLVED(Kind.FAULT, "Correct bmc.address in {file}, or add the name to the daemon's DNS."),
    BMC_CONNECTION_REFUSED(
            Kind.FAULT,
            "Check the scheme and port of bmc.address in {file}, and that this service is enabled on the BMC."),
    BMC_UNREACHABLE(
            Kind.FAULT,
            "Check the BMC's power and cable, any firewall on the way, and bmc.address in {file}. For an IPMI address, enable IPMI over LAN on the BMC, which is often off from the factory."),
    BMC_TLS_UNTRUSTED(
            Kind.FAULT,
            "If that is the BMC's certificate, set bmc.tls.fingerprint or bmc.tls.ca in {file}, or run: ingot trust {host}"),
    BMC_AUTH_REFUSED(
            Kind.FAULT,
            "Correct the secret '{secret}'. Until the secret changes, ingot logs in only every 15 minutes, so that the account is not locked."),
    BMC_SYSTEM_NOT_FOUND(Kind.FAULT, "End bmc.address in {file} with the path of one of the BMC's systems."),
    BMC_BUSY(Kind.FAULT, "Close other sessions on the BMC, or let the BMC finish its update."),
    BMC_ERROR(
            Kind.FAULT,
            "Read the BMC's log (ingot diag {host}), and check that ingot's BMC user may control power and boot."),
    POWER_NEVER_CAME_ON(Kind.FAULT, "Check the power supplies and the BMC's log: ingot diag {host}"),
    POWER_NEVER_WENT_OFF(
            Kind.FAULT,
            "If the host's system does not shut down, shut it down by hand, or let ingot cut the power: ingot confirm {host}. Otherwise check the BMC's log (ingot diag {host}), or reset the BMC."),
    NO_DHCP_REQUEST(
            Kind.FAULT,
            "Check the cable, the switch port (VLAN, edge port), that the firmware may boot from that port, and bootMac in {file}."),
    WRONG_BOOT_MAC(
            Kind.FAULT,
            "Set bootMac in {file} to the port that asked, or have the firmware boot from the declared port."),
    WRONG_BOOT_MODE(Kind.FAULT, "Change the boot mode in the firmware, or bootMode in {file}."),
    LOADER_NOT_FETCHED(
            Kind.FAULT,
            "Check that the host is on the network of --interface, that TFTP (or for HTTP boot, the boot port) reaches the daemon, and that no other DHCP server answers this host."),
    PROXY_OFFER_UNUSED(
            Kind.FAULT,
            "Check that your DHCP server leases this host an address and names no boot file, and that UDP 69 and 4011 and the port of --boot-listen reach the daemon."),
    WRONG_NETWORK(Kind.FAULT, "Move the host's switch port to the VLAN of its network, or correct address in {file}."),
    UNSUPPORTED_FIRMWARE(
            Kind.FAULT,
            "Correct architecture in {file}, or set the firmware to boot as BIOS or 64-bit UEFI. If the machine is neither x86_64 nor aarch64, install it by other means and set state: adopted."),
    KERNEL_NOT_FETCHED(
            Kind.FAULT,
            "Check that the host can reach the port of --boot-listen. With Secure Boot on, the boot files must have shimx64.efi, and the firmware must trust Microsoft's UEFI CA. Watch the host boot: ingot console {host}"),
    INSTALLER_NEVER_CALLED(
            Kind.FAULT,
            "Check that the port above --boot-listen is open, and that the installer has a driver for the NIC: ingot console {host}"),
    ISO_NOT_FETCHED(
            Kind.FAULT,
            "Check that the BMC's own network reaches the port of --boot-listen, and that the BMC may mount media over plain HTTP."),
    ISO_NOT_BOOTED(
            Kind.FAULT,
            "Check that the firmware may boot from the virtual CD, and watch the host boot: ingot console {host}. For a slow BMC, raise timeouts.networkBoot in the Fleet."),
    ISO_INSTALLER_SILENT(
            Kind.FAULT,
            "Check the cable, the switch port's VLAN, bootMac and address in {file}, and that the port above --boot-listen is open. Watch the host boot: ingot console {host}"),
    NO_DISK_VISIBLE(
            Kind.FAULT,
            "Check the disks' cables, and that the RAID controller offers a volume or passes disks through."),
    WRITE_FAILED(Kind.FAULT, "Read the installer's output (ingot logs {host}); the disk may be too small or failing."),
    ERASE_FAILED(Kind.FAULT, "Read the installer's output (ingot logs {host}). Destroy a disk that can't be erased."),
    INSTALL_TIMED_OUT(
            Kind.FAULT, "Read the installer's output (ingot logs {host}), or raise timeouts.install in the Fleet."),
    BURN_IN_FAILED(Kind.FAULT, "Replace the part that the message names. The test's output is in: ingot logs {host}"),
    INSTALLED_NEVER_BOOTED(
            Kind.FAULT,
            "Check that the image has curl and cloud-init or Ignition, and suits the boot mode: ingot console {host}"),

    HOST_WENT_SILENT(
            Kind.FAULT,
            "Check that the host is running and on the network (ingot console {host}). If its system no longer starts, raise reinstall."),
    SET_UP_UNFINISHED(
            Kind.FAULT,
            "See what the commands of userData wait for (ingot console {host}), or raise timeouts.join in the Fleet."),
    SET_UP_FAILED(
            Kind.FAULT,
            "Fix the cause, which /var/log/cloud-init-output.log on the host shows. cloud-init runs only once, so then set reinstall: {next} in {file}."),
    KUBELET_MISSING(Kind.FAULT, "Install kubelet and kubeadm in the image, or through the profile's userData."),
    KUBELET_DISABLED(Kind.FAULT, "Run systemctl enable kubelet in the image, or through the profile's userData."),
    KUBELET_NOT_RUNNING(
            Kind.FAULT,
            "Read journalctl -u kubelet on the host; swap and a stopped container runtime are the usual causes."),
    KUBEADM_VERSION_DIFFERS(
            Kind.FAULT, "Use an image with the version that the Cluster declares, or correct kubeadm.version."),
    CLOCK_OFF(
            Kind.FAULT,
            "Give the host a time server, or set its hardware clock to UTC. Certificates are not valid otherwise."),
    API_NAME_NOT_RESOLVED(
            Kind.FAULT, "Add the endpoint's name to DNS, and check dns of the host's network in the Fleet."),
    API_NOT_ANSWERING(
            Kind.FAULT, "Check the host's route to the endpoint, and any firewall or load balancer on the way."),
    KUBEADM_FAILED(
            Kind.FAULT,
            "Fix the problem that kubeadm reports, in the image or in the Cluster's kubeadm.config. The whole output is in /var/lib/ingot/kubeadm.log on the host."),
    INIT_NOT_UNDONE(
            Kind.FAULT,
            "Set reinstall: {next} in {file}, which wipes the root disk. Keep the host off until then, or it would serve a second cluster."),
    CSR_PENDING(
            Kind.FAULT,
            "Check that the kubelet goes by the host's name, that ingot may approve requests, and that the controller manager signs them. With join: self, check external.requestors too."),
    NODE_NEVER_REGISTERED(
            Kind.FAULT,
            "Read journalctl -u kubelet on the host, and check that nothing gives the kubelet another name."),
    NODE_NOT_READY(
            Kind.FAULT,
            "Fix the problem that the Node reports. If the Node lacks a network plugin, put a CNI first in the Cluster's components."),
    IMAGE_DOWNLOAD_FAILED(
            Kind.OURS, "Check the network between the host and the daemon, and the daemon's disk: ingot logs {host}"),
    SECRET_MISSING(
            Kind.OURS,
            "Commit the Secret, encrypted with sops, or put each of its keys in a file NAME/KEY below --secrets-dir. The BMC's login is {secret}/username and {secret}/password."),
    IMAGE_MISSING(
            Kind.OURS,
            "Correct image.url or image.checksum in the profile, or bring the server that they name back up."),
    IMAGE_CHECKSUM_WRONG(Kind.OURS, "Correct image.checksum in the profile, or replace the image."),
    FIRMWARE_FILE_UNUSABLE(
            Kind.OURS, "Correct url or checksum under firmware in the profile, or bring their server back up."),
    IMAGE_UNSUPPORTED(Kind.OURS, "Point the profile at a whole disk image, raw or qcow2: plain, gz, xz, zst or bz2."),
    BOOT_SERVICE_OFF(
            Kind.OURS,
            "Start the daemon with --boot-listen, and run ingot-build-installer (or deploy/installer/build) into the directory of --boot-files."),
    ISO_MISSING(
            Kind.OURS,
            "Run ingot-build-installer (or deploy/installer/build) again, into the directory of --boot-files."),
    BOOT_FILES_OUTDATED(
            Kind.OURS,
            "Build the boot files again: run ingot-build-installer (or deploy/installer/build) into the directory of --boot-files."),
    GIT_UNREACHABLE(Kind.OURS, "Make the repository reachable again; ingot starts no install without it."),
    STATUS_NOT_WRITABLE(Kind.OURS, "Let the daemon push to the branch, or start the daemon with --status-branch."),

    API_UNREACHABLE(
            Kind.OURS,
            "Check that the endpoint leads from the daemon to a running control-plane host, and that the cluster accepts ingot's credentials."),
    CLUSTER_SECRET_UNUSABLE(
            Kind.OURS, "Fix the Secret that {file} names, or start the daemon with the key that made the PKI."),
    CLUSTER_REFUSED(
            Kind.OURS,
            "Fix the problem that the cluster reports. An external cluster's kubeconfig needs the rights in docs/guide/clusters.md."),
    COMPONENT_FAILED(
            Kind.OURS, "Correct that object, or list the objects that it depends on before it. ingot keeps trying."),
    CERTIFICATE_EXPIRING(
            Kind.OURS,
            "On a control-plane host, run systemctl start ingot-renew.service, or run kubeadm certs renew all and restart the control plane's pods. If the certificate is a kubeconfig's, replace the kubeconfig in its Secret."),
    CLUSTER_NOT_ANSWERING(
            Kind.OURS,
            "Fix what the cluster waits for (ingot status). To switch this host off regardless, set drain: false in {file}."),
    BMC_PASSWORD_EXPIRED(
            Kind.OURS,
            "Give the secret '{secret}' a new password, with the present one as previousPassword, and set changeBmcPasswords: true in the Fleet."),
    BMC_PASSWORD_REFUSED(
            Kind.NEEDS_PERSON,
            "Give this host a Secret of its own, with the same previousPassword and a password that this BMC takes. Leave '{secret}' as it is while other BMCs have its password. After a change on the BMC, switch changeBmcPasswords off and on again, or set the password by hand."),
    HOST_IN_USE(
            Kind.NEEDS_PERSON,
            "To keep what the host runs, set state: adopted in {file}. To install the host, switch it off or set takeover: true, which wipes its root disk."),
    DISK_NOT_EMPTY(
            Kind.NEEDS_PERSON,
            "To keep the data, correct rootDisk or set state: adopted in {file}. To destroy the data, run: ingot confirm {host}"),
    DISK_OF_ANOTHER_HOST(
            Kind.NEEDS_PERSON,
            "Check bootMac and bmc.address in {file}. To keep that install, set state: adopted. To destroy it, run: ingot confirm {host}"),
    STAMP_UNREADABLE(
            Kind.NEEDS_PERSON,
            "To keep the install, set state: adopted in {file}. To destroy it, run: ingot confirm {host}"),
    NO_DISK_MATCHES(Kind.NEEDS_PERSON, "Correct rootDisk in {file} to name one of the disks listed."),
    SEVERAL_DISKS_MATCH(Kind.NEEDS_PERSON, "Set rootDisk.serial or rootDisk.wwn in {file} to one of the disks listed."),
    IDENTITY_MISMATCH(
            Kind.NEEDS_PERSON,
            "Check that bootMac and bmc.address in {file} belong to the same machine. If they do, set systemSerial to the serial that the installer sees. If the BMC shows a different serial, also run: ingot confirm {host}"),
    HARDWARE_CHANGED(
            Kind.NEEDS_PERSON,
            "Undo the change in {file}, or accept the machine as it is with state: adopted, or install it by setting reinstall: {next}. If ingot plan shows the host as held, accept the machine with: ingot confirm {host}"),
    RECORD_CONFLICT(
            Kind.NEEDS_PERSON,
            "Restore the name, bootMac and bmc.address in {file}, or accept the machine as it is with state: adopted."),
    RECORD_UNVERIFIED(
            Kind.NEEDS_PERSON,
            "To accept this host as it is, set state: adopted. To wipe it, set takeover: true and reinstall: {next} in {file}."),
    INSTALL_ABANDONED(Kind.NEEDS_PERSON, "Set reinstall: {next} in {file} to install the host again."),
    SECURE_BOOT_ON(
            Kind.NEEDS_PERSON,
            "Build the boot files again with ingot-build-installer (or deploy/installer/build), or switch Secure Boot off in the firmware."),
    IMAGE_WONT_BOOT(
            Kind.NEEDS_PERSON,
            "Give the host an image that suits it, or correct architecture, bootMode or rootDisk in {file}. After a change of the firmware or the disk, run: ingot retry {host}"),
    VIRTUAL_MEDIA_UNAVAILABLE(
            Kind.NEEDS_PERSON,
            "License or enable the BMC's virtual media and run ingot retry {host}, or boot from the network: begin bmc.address in {file} with redfish://"),
    REQUIREMENTS_NOT_MET(
            Kind.NEEDS_PERSON,
            "Lower requires in the host's profile, or name another profile in {file}. Or add the missing hardware, start the host once so that its BMC sees the change, and run: ingot retry {host}"),
    HARDWARE_UNHEALTHY(
            Kind.NEEDS_PERSON,
            "Read the BMC's log (ingot diag {host}), and repair the faulty part. ingot does not reboot a host for bad health."),
    BIOS_DRIFT(
            Kind.NEEDS_PERSON,
            "Check the values under bios in {file} or the host's profile, and that no BIOS password locks them. ingot stages the values again whenever you change one."),
    BIOS_ATTRIBUTE_UNUSABLE(
            Kind.NEEDS_PERSON,
            "Correct or remove the attribute under bios in {file} or the host's profile. Names are as in the BMC's Bios resource; null on a host drops its profile's value."),
    BIOS_UNSUPPORTED(
            Kind.NEEDS_PERSON,
            "Set the attributes by hand, and remove bios from {file} or the host's profile. If the host has an IPMI address, ingot may be able to set them through a Redfish address."),
    ADDRESS_MISSING(Kind.NEEDS_PERSON, "Set address or bootMac in {file}, whichever the message asks for."),
    CONFIRMATION_NEEDED(
            Kind.NEEDS_PERSON, "Review the step with ingot plan, then run ingot confirm {host}, or revert the change."),
    CALLER_REFUSED(
            Kind.NEEDS_PERSON,
            "If that address is your proxy or NAT gateway, add it to bootProxies in the Fleet. Otherwise find out who has the address, replace any secrets that may have been given away, and set reinstall: {next} in {file}."),
    OLD_INSTALL_LEFT(
            Kind.NEEDS_PERSON,
            "Take the old disk out of the machine; ingot logs {host} says what went wrong. The condition ends with the next install."),
    ROOT_NOT_MIRRORED(
            Kind.NEEDS_PERSON,
            "Use an image whose initramfs has mdadm, and set reinstall: {next} in {file}. Don't assemble the array by hand, because its two disks now differ."),
    MIRROR_DEGRADED(
            Kind.NEEDS_PERSON,
            "Read /proc/mdstat on the host. Replace the dead disk, and add the new one with mdadm --add. The condition ends at the first boot with a whole mirror."),
    INSTALLS_CANCELLED(Kind.NEEDS_PERSON, "Fix the failed hosts and run ingot retry --all, or exclude them."),
    POWER_DRIFT(Kind.NEEDS_PERSON, "Switch the host back by hand, or declare its present power in {file}."),
    NOT_INSTALLED_FOR_CLUSTER(
            Kind.NEEDS_PERSON,
            "Set reinstall: {next} in {file} to install the host as a member, which wipes the root disk, or join the host by hand."),
    MEMBER_NOT_ON_RECORD(
            Kind.NEEDS_PERSON,
            "To keep the host as it runs, set state: adopted in {file}. To try the host again, switch it off."),
    NOT_MADE_BY_KUBEADM(
            Kind.NEEDS_PERSON,
            "Set external.join: self in the Cluster, and give its hosts an image or user data that joins the cluster."),
    NODE_NAME_TAKEN(
            Kind.NEEDS_PERSON,
            "If that Node is this machine, set state: adopted. If the Node is left over, delete it with kubectl. Otherwise rename the host and set reinstall: {next} in {file}."),
    NODE_REMOVED(
            Kind.NEEDS_PERSON,
            "Set reinstall: {next} in {file} to have the host join again, which wipes the root disk. A worker also returns when its kubelet is restarted."),
    ANOTHER_CLUSTER(
            Kind.NEEDS_PERSON,
            "To manage that cluster, name its PKI in kubeadm.pki in {file}. For a new cluster, choose a new name and endpoint. If the message names a host that has never run kubeadm, raise that host's reinstall."),
    QUORUM_AT_RISK(
            Kind.NEEDS_PERSON,
            "Fix and readmit a control-plane host. If one is gone for good, remove it from the repository."),
    DRAIN_BLOCKED(
            Kind.NEEDS_PERSON,
            "Make room for that pod elsewhere, or relax its disruption budget; ingot keeps trying. To go on regardless, set drain: false in {file}."),
    KUBEADM_CONFIG_CHANGED(
            Kind.NEEDS_PERSON,
            "Revert the edit, or make the same change in the cluster by hand, as kubeadm's guide to reconfiguring a cluster describes."),
    BUDGET_SPENT(Kind.NEEDS_PERSON, "Fix, uncordon, reinstall or exclude those hosts, or raise maxUnavailable."),
    ROLL_HALTED(
            Kind.NEEDS_PERSON,
            "See why that host failed (ingot status), and follow its remedy. After a bad image, a revert repairs that host. Excluding that host lets the others go on."),
    SOLE_CONTROL_PLANE(
            Kind.NEEDS_PERSON,
            "Add two control-plane hosts first, or change this host by hand. To switch it off regardless, set drain: false in {file}."),
    QUORUM_NEEDED(
            Kind.NEEDS_PERSON,
            "Fix the other control-plane hosts first. To switch this host off regardless, set drain: false in {file}."),
    VERSION_SKIPPED(
            Kind.NEEDS_PERSON,
            "Set kubeadm.version to the next minor version, and raise it again once that roll has finished."),
    VERSION_BEHIND(
            Kind.NEEDS_PERSON,
            "Set kubeadm.version to the version that the control plane runs, and use an image with that version."),
    CONTROL_PLANE_OLDER(
            Kind.NEEDS_PERSON, "Upgrade the control plane first, by a roll or by hand, or set kubeadm.version back."),
    HOST_NOT_BACK(
            Kind.NEEDS_PERSON,
            "See where the host is stuck: ingot console {host}. Mend it, or run ingot rescue {host} or ingot reinstall {host}. To let the other restarts go on, exclude the host, or if it runs well: ingot retry {host}"),
    RESCUE_ENDED(
            Kind.NEEDS_PERSON,
            "To start the rescue system again, run ingot reboot {host}. To boot the disk, run: ingot rescue --end {host}"),
    FLASH_FAILED(
            Kind.NEEDS_PERSON,
            "Read the BMC's log (ingot diag {host}). Declare another file or version, or flash the same file once more with ingot retry {host}. Excluding the host lets the others go on."),
    INVALID_DOCUMENT(Kind.NEEDS_PERSON, "Fix that line; ingot validate lists every problem."),

    DECLARED_OFF(Kind.AS_DECLARED, "Set power: on in {file} to install the host."),
    PAUSED(Kind.AS_DECLARED, "Remove state: paused from {file} to go on."),
    RESCUING(Kind.AS_DECLARED, "When you have finished, boot the disk again with: ingot rescue --end {host}"),
    EXCLUDED_BY_HAND(Kind.AS_DECLARED, "Readmit the host by deleting its exclusion: ingot readmit {host}"),
    NOT_DECLARED(Kind.AS_DECLARED, "Declare the host again to manage it. To drop its record, run: ingot forget {host}"),
    RETIRED(
            Kind.AS_DECLARED,
            "Remove the host from the repository. To return it to service, remove state: retired from {file} and set reinstall: {next}."),
    NOTHING_TO_ERASE(
            Kind.AS_DECLARED,
            "Remove the host from the repository. To erase it, set state: adopted in {file} first, then retire it."),
    BIOS_STAGED(Kind.AS_DECLARED, "The next restart applies the settings. When it suits you, run: ingot reboot {host}"),
    FIRMWARE_DIFFERS(
            Kind.AS_DECLARED,
            "Update the firmware by hand, or give it a model, a url and a checksum under firmware in the host's profile."),
    OUTSIDE_WINDOW(Kind.AS_DECLARED, "Wait for the next window, or change maintenanceWindows in the Fleet."),
    VERSION_CHANGED(
            Kind.AS_DECLARED,
            "Upgrade the host by hand, or set reinstall: {next} in {file}, which wipes the root disk."),
    BMC_HAS_PREVIOUS_PASSWORD(
            Kind.AS_DECLARED,
            "Give the BMC the password in the secret '{secret}', or let ingot do that with changeBmcPasswords: true in the Fleet. Once every BMC has that password, remove previousPassword."),
    IMAGE_CHANGED(
            Kind.AS_DECLARED, "Set reinstall: {next} in {file} to install the new image, which wipes the root disk."),
    PROFILE_CHANGED(
            Kind.AS_DECLARED, "Set reinstall: {next} in {file} to apply the change, which wipes the root disk.");

    public enum Kind {
        /** ingot is working or waiting, and the reason ends by itself. */
        UNDER_WAY,
        /** The fault lies with the host. Each failure uses up a try, and the host may end up excluded. */
        FAULT,
        /** The fault lies on the daemon's side, so no host is excluded for it. */
        OURS,
        /** Trying again would change nothing until a person acts. */
        NEEDS_PERSON,
        /** The repository asks for this state. */
        AS_DECLARED
    }

    public final Kind kind;
    public final String remedy;
    private final String word = Text.camel(name(), true);

    Reason(Kind kind, String remedy) {
        this.kind = kind;
        this.remedy = remedy;
    }

    public static Reason of(BmcFault.Kind fault) {
        return switch (fault) {
            case NAME_NOT_RESOLVED -> BMC_NAME_NOT_RESOLVED;
            case CONNECTION_REFUSED -> BMC_CONNECTION_REFUSED;
            case SILENT -> BMC_UNREACHABLE;
            case TLS_UNTRUSTED -> BMC_TLS_UNTRUSTED;
            case LOGIN_REFUSED -> BMC_AUTH_REFUSED;
            case PASSWORD_EXPIRED -> BMC_PASSWORD_EXPIRED;
            case PASSWORD_REFUSED -> BMC_PASSWORD_REFUSED;
            case SYSTEM_NOT_FOUND -> BMC_SYSTEM_NOT_FOUND;
            case BUSY -> BMC_BUSY;
            case NO_MEDIA -> VIRTUAL_MEDIA_UNAVAILABLE;
            case REJECTED -> BMC_ERROR;
        };
    }

    public static Reason of(ImageState.Flaw flaw) {
        return switch (flaw) {
            case MISSING -> IMAGE_MISSING;
            case CHECKSUM_WRONG -> IMAGE_CHECKSUM_WRONG;
            case UNSUPPORTED -> IMAGE_UNSUPPORTED;
        };
    }

    @Override
    public String toString() {
        return word;
    }
}
