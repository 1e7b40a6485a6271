package ingot.fleet.kinds;

import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The line that an editor shows for each field of {@link Schema}. A test holds that every field has one. */
final class Descriptions {
    /** {@code *} stands for any kind. */
    static final Map<String, String> BY_PATH = """
            *.apiVersion Always ingot/v1.
            *.kind What this document declares.
            *.metadata The document's name.
            *.metadata.name Unique within the kind. An Exclusion or an Answer bears its host's name.
            *.metadata.labels Ignored by ingot.
            *.metadata.annotations Ignored by ingot.
            Host.spec A machine. The Fleet's hostDefaults fill what is left out.
            Host.spec.rack A failure domain.
            Host.spec.bmc How to reach the machine's management controller.
            Host.spec.bmc.address redfish://HOST[:PORT][/SYSTEM], redfish+http://..., ipmi://HOST[:PORT], or one of Metal3's spellings.
            Host.spec.bmc.mac With --dhcp server, the BMC with this MAC is given the IPv4 address in bmc.address.
            Host.spec.bmc.credentials The name of a secret with username and password.
            Host.spec.bmc.tls Which certificate a Redfish BMC may show; by default, one that the system trusts.
            Host.spec.bmc.tls.fingerprint The SHA-256 of the BMC's certificate.
            Host.spec.bmc.tls.ca A PEM file of authorities, relative to this file.
            Host.spec.bmc.tls.insecure Accepts any certificate.
            Host.spec.bmc.cdTarget The Redfish boot target that starts a virtual CD, such as Cd or UsbCd; by default, chosen by vendor.
            Host.spec.bmc.ipmi Settings for an IPMI BMC that needs them. A Redfish BMC ignores them.
            Host.spec.bmc.ipmi.cipherSuite The only cipher suite to offer, 17 or 3; by default 17, then 3.
            Host.spec.bmc.ipmi.commandGap The least time between two commands, such as 500ms or 5s; none by default.
            Host.spec.bmc.ipmi.stopBootTimer Whether to stop the timer that makes boot flags lapse after 60 s; true by default.
            Host.spec.bootMac The MAC of the port that boots from the network. A profile needs it.
            Host.spec.bootMode How the firmware boots; uefi by default.
            Host.spec.bootFallback How a network boot with nothing to install goes on to the disk; none by default.
            Host.spec.address An IPv4 address in one of the Fleet's networks.
            Host.spec.interfaces The installed system's ports, bonds and VLANs, by name. boot0 is the port with bootMac.
            Host.spec.interfaces.mac Makes it the port with this MAC.
            Host.spec.interfaces.members Makes it a bond of the ports with these MACs. With bootMac among them, it gets the Host's address.
            Host.spec.interfaces.mode The bond's mode, such as 802.3ad or active-backup.
            Host.spec.interfaces.vlan Makes it the VLAN with this number.
            Host.spec.interfaces.link The port or bond that carries the VLAN; by default, the one with bootMac.
            Host.spec.interfaces.primary Gives this VLAN the Host's address, also in an installer that boots from virtual media.
            Host.spec.interfaces.mtu The MTU in bytes. A bond's holds for its members too.
            Host.spec.interfaces.addresses IPv4 addresses with prefix lengths, such as 198.51.100.10/24.
            Host.spec.power The power to keep; by default on with a profile, else unmanaged.
            Host.spec.profile The Profile to install. Without one, only power and inventory are managed.
            Host.spec.rootDisk Hints that the disk to install on must all match. Needed where there are several.
            Host.spec.rootDisk.serial The disk's serial number.
            Host.spec.rootDisk.wwn The disk's World Wide Name.
            Host.spec.rootDisk.deviceName The disk's name below /dev/, best one in /dev/disk/by-id/ or /dev/disk/by-path/.
            Host.spec.rootDisk.serialNumber Metal3's name for serial.
            Host.spec.rootDisk.wwnWithExtension The disk's World Wide Name, with its vendor extension.
            Host.spec.rootDisk.wwnVendorExtension The vendor extension of the disk's World Wide Name.
            Host.spec.rootDisk.hctl The disk's SCSI address: host, channel, target and LUN, like 0:2:0:0.
            Host.spec.rootDisk.vendor A part of the name of the disk's vendor.
            Host.spec.rootDisk.model A part of the disk's model name.
            Host.spec.rootDisk.minSizeGigabytes The least size, in GiB.
            Host.spec.rootDisk.rotational True for a spinning disk, false for a solid-state one.
            Host.spec.systemSerial The serial that the installer must see; by default, the one that the BMC reports.
            Host.spec.takeover Lets the first install reboot a running machine and OVERWRITE data on its only disk, or on the disk that rootDisk names by serial, WWN or by-id link.
            Host.spec.reinstall Raising it WIPES the root disk and installs again, once.
            Host.spec.state paused is hands off, adopted was installed by other means, and retired is ERASED after a confirmation.
            Host.spec.erase Which disks retiring erases; root by default.
            Host.spec.drain Whether a member's pods are evicted before it is stopped; true by default.
            Host.spec.bios BIOS attributes by the BMC's names, over its profile's. Changes are staged for the next boot.
            Host.spec.cluster The Cluster to join.
            Host.spec.role Its part in the cluster; worker by default.
            Host.spec.labels The Node's labels.
            Host.spec.taints The Node's taints, each a mapping or KEY[=VALUE]:EFFECT. A list replaces the default.
            Host.spec.taints.key The taint's key.
            Host.spec.taints.value The taint's value.
            Host.spec.taints.effect NoSchedule, PreferNoSchedule or NoExecute.
            Profile.spec What to install.
            Profile.spec.image The disk image.
            Profile.spec.image.url An http, https or file URL, without a login.
            Profile.spec.image.checksum A SHA-256 or SHA-512 digest, or the URL of a checksum file.
            Profile.spec.sshKeys Public SSH keys, one line each.
            Profile.spec.userData The file of a cloud-init template, relative to this file.
            Profile.spec.ignition In place of userData: the file of an Ignition template in JSON, for Flatcar or Fedora CoreOS.
            Profile.spec.bios BIOS attributes by the BMC's names. Changes are staged for the next boot.
            Profile.spec.requires The least that a machine must have to be installed.
            Profile.spec.requires.cpus CPU sockets.
            Profile.spec.requires.memoryGiB Memory, in GiB.
            Profile.spec.requires.disks How many disks the installer must see.
            Profile.spec.requires.diskGiB Only disks of this size in GiB, or more, count.
            Profile.spec.onChange When the profile changes, hold leaves installed hosts alone, and rolling WIPES and reinstalls them in turn.
            Profile.spec.maxUnavailable How many of its hosts outside clusters may be down in a roll.
            Cluster.spec A Kubernetes cluster: give kubeadm or external.
            Cluster.spec.kubeadm A cluster that ingot brings up with kubeadm.
            Cluster.spec.kubeadm.version The Kubernetes version, such as "1.34.3".
            Cluster.spec.kubeadm.endpoint HOST[:PORT] of the API; the port is 6443 by default.
            Cluster.spec.kubeadm.config A file of kubeadm configuration, merged into what ingot generates.
            Cluster.spec.kubeadm.pki A secret with the authorities of a cluster that exists already.
            Cluster.spec.external A cluster that is run elsewhere, and takes workers only.
            Cluster.spec.external.kubeconfig A secret with its kubeconfig.
            Cluster.spec.components Folders of manifests, applied in order.
            Cluster.spec.readyWhen Gates that must hold for the cluster to be Ready.
            Cluster.spec.readyWhen.apiVersion The object's apiVersion.
            Cluster.spec.readyWhen.kind The object's kind.
            Cluster.spec.readyWhen.namespace The object's namespace, if its kind has one.
            Cluster.spec.readyWhen.name The object's name.
            Cluster.spec.readyWhen.condition The type of the condition, such as Available.
            Cluster.spec.readyWhen.status The status that the condition must have; True by default.
            Cluster.spec.readyWhen.optional Passes the gate if its object doesn't exist once the others hold.
            Cluster.spec.maxUnavailable How many members may be down in a roll; 1 by default.
            Cluster.spec.drain What a drain does with data that it would destroy: hold, the default, waits for a confirmation.
            Cluster.spec.drain.emptyDir For pods with an emptyDir on disk, other than a Deployment's. With delete, that data is LOST.
            Cluster.spec.drain.barePods For pods without a controller. With delete, they are LOST.
            Cluster.spec.drain.localVolumes For volumes that live on a host that is wiped. With delete, their data is LOST.
            Fleet.spec Settings for all hosts. A repository has at most one Fleet.
            Fleet.spec.hostDefaults Fields that every Host starts from.
            Fleet.spec.networks IPv4 networks that don't overlap.
            Fleet.spec.networks.cidr The network, such as 192.0.2.0/24.
            Fleet.spec.networks.gateway Its default router.
            Fleet.spec.networks.dns Its name servers' IPv4 addresses.
            Fleet.spec.networks.domain Its DNS domain.
            Fleet.spec.onFailure What to do when a host has used its tries; exclude by default.
            Fleet.spec.retries Tries after the first; 3 by default.
            Fleet.spec.maxExcluded A number of hosts, or a percentage of those declared; 50% by default.
            Fleet.spec.maxInstalling Installs at a time; 100 by default.
            Fleet.spec.confirmAbove A revision that would reboot, power off or wipe more running hosts needs a confirmation; 10 by default.
            Fleet.spec.powerCheckEvery How often each BMC is asked for the power state; 60s by default.
            Fleet.spec.powerDrift Whether power that was changed by hand is restored, as by default, or only reported.
            Fleet.spec.timeouts The deadline of each stage, such as 90s or 1h30m.
            Fleet.spec.timeouts.bmc For the BMC to start the host; 5m by default.
            Fleet.spec.timeouts.networkBoot For the installer to call in; 15m by default.
            Fleet.spec.timeouts.install For the image to be written; 30m by default.
            Fleet.spec.timeouts.firstBoot For the installed system to call in; 15m by default.
            Fleet.spec.timeouts.join For a member to join its cluster; 15m by default.
            Fleet.spec.timeouts.clusterReady For a cluster to become Ready; 30m by default.
            Fleet.spec.timeouts.shutdown For a running system to shut down after it was asked to; 10m by default.
            Fleet.spec.bootProxies Addresses of proxies or NAT gateways between the hosts and the boot service. Each stands for any host.
            Fleet.spec.maintenanceWindows When disruptive work may begin; by default, at any time.
            Fleet.spec.maintenanceWindows.days The days on which the window opens; by default, every day.
            Fleet.spec.maintenanceWindows.from When it opens, as HH:MM.
            Fleet.spec.maintenanceWindows.to When it closes, as HH:MM.
            Fleet.spec.maintenanceWindows.timeZone Such as Europe/Berlin; UTC by default.
            Fleet.spec.include Files and folders elsewhere in the repository, relative to this file, with shared Profiles and Secrets.
            Fleet.spec.recipients age public keys that can open each cluster's PKI, and so administer every cluster.
            Exclusion.spec Why the host is left out. Deleting the document readmits it.
            Exclusion.spec.stage The stage at which it failed.
            Exclusion.spec.reason Why it is excluded.
            Exclusion.spec.evidence What was seen.
            Exclusion.spec.time When it was excluded.
            Exclusion.spec.formatVersion The version of this document's form: 1.
            Answer.spec What to do about a failed host.
            Answer.spec.action Try again, or give up.
            Answer.spec.time Any text. A retry counts once for each new value.
            Confirmation.spec Releases held actions, once.
            Confirmation.spec.digest The digest that plan and the status print.
            Confirmation.spec.note For people.
            """.lines()
            .map(line -> line.split(" ", 2))
            .collect(Collectors.toUnmodifiableMap(parts -> parts[0], parts -> parts[1]));

    private Descriptions() {}

    /** The path begins with the kind, and passes through lists without an index. */
    static @Nullable String of(String path) {
        String own = BY_PATH.get(path.replace("Fleet.spec.hostDefaults.", "Host.spec."));
        return own != null ? own : BY_PATH.get("*" + path.substring(path.indexOf('.')));
    }
}
