package ingot.importer;

import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.fleet.read.ForeignYaml;
import ingot.fleet.syntax.Node;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a Metal3 BareMetalHost. */
final class BareMetalHost {
    private static final String ANNOTATION = "baremetalhost.metal3.io/";
    private static final Set<String> INSTALLED = Set.of("provisioned", "externally provisioned");
    private static final Set<String> IDLE = Set.of("available", "ready");

    private final YamlWalker metadata;
    private final YamlWalker spec;
    private final YamlWalker status;
    private final ImportedHost host;

    private BareMetalHost(YamlWalker document, ImportedHost host) {
        this.metadata = document.at("metadata");
        this.spec = document.at("spec");
        this.status = status(document);
        this.host = host;
    }

    static @Nullable ImportedHost read(YamlWalker document, KubeSecrets secrets, Remarks remarks) {
        ImportedHost host = ImportedHost.named(document.text("metadata", "name"), document.place(), remarks);
        if (host != null) new BareMetalHost(document, host).fill(secrets);
        return host;
    }

    /** Returns the host's status. A host that was moved or backed up carries its status in an annotation. */
    private static YamlWalker status(YamlWalker document) {
        if (document.at("status").present()) return document.at("status");
        String json = document.text("metadata", "annotations", ANNOTATION + "status");
        List<Node> saved = ForeignYaml.documents("", json, problem -> {});
        return new YamlWalker("", saved.isEmpty() ? null : saved.get(0));
    }

    private void fill(KubeSecrets secrets) {
        Metal3Fields.read(spec, host);
        String secret = spec.text("bmc", "credentialsName");
        if (!secret.isEmpty()) secrets.giveLogin(host, metadata.text("namespace"), secret);
        if (spec.text("bootMACAddress").isEmpty()) inspectedMac();
        host.image = ImportedImage.read(spec.at("image"), host);

        boolean online = spec.isTrue("online");
        spec.at("online").take();
        host.spec.put("power", online ? Host.PowerWish.ON : Host.PowerWish.UNMANAGED);
        if (!online)
            host.note("power: unmanaged, since the host is not online in Metal3; write power: off to keep it off");
        state(online);

        // The advice is for every host: a document from Git has no status, so one that looks idle may be in production.
        if (!annotated("detached")) {
            host.note("detach the host in Metal3 (annotate it with " + ANNOTATION
                    + "detached) BEFORE you delete it or its Machine there, or Metal3 may wipe it or switch it off");
        }
        Metal3Fields.architecture(status.text("hardware", "cpu", "arch"), host);
        for (String field : List.of("userData", "metaData")) {
            if (spec.at(field).take()) host.unmet.add("spec." + field + "; give its Profile userData or ignition");
        }
        // Metal3 gives the ramdisk's network data to the installed system too, if that has none of its own.
        for (String field : List.of("networkData", "preprovisioningNetworkDataName")) {
            if (spec.at(field).take()) host.unmet.add("spec." + field + "; write its address and interfaces");
        }
        if (spec.at("customDeploy").take()) host.unmet.add("spec.customDeploy, since ingot only writes images");
        if (metadata.at("labels").present()) host.dropped("metadata.labels");
        spec.unread().forEach(path -> host.dropped("spec." + path));
    }

    private void inspectedMac() {
        List<String> macs = status.at("hardware", "nics").items().stream()
                .filter(nic -> nic.isTrue("pxe"))
                .map(nic -> nic.text("mac"))
                .distinct()
                .toList();
        if (macs.size() == 1) host.inspectedMac = Mac.parse(macs.get(0)).orElse(null);
    }

    /** Chooses the host's state. A host that may be installed is adopted, because ingot then never writes its disks. */
    private void state(boolean online) {
        String state = status.text("provisioning", "state");
        boolean claimed = spec.at("consumerRef").take()
                || spec.at("image").present()
                || spec.at("customDeploy").present();
        if (spec.isNotFalse("externallyProvisioned") || INSTALLED.contains(state)) {
            host.state(Host.State.ADOPTED, "the host is provisioned; ingot leaves its disks alone");
        } else if (!IDLE.contains(state)
                && (claimed || status.at("provisioning", "image", "url").present())) {
            host.state(
                    Host.State.ADOPTED,
                    "the host has an image or a consumer, and no status says that it is available; if it is blank, remove the state before the first push");
        } else if (annotated("paused")) {
            host.state(Host.State.PAUSED, "the host is paused in Metal3");
        } else if (host.image != null && !online) {
            host.state(Host.State.PAUSED, "the host would be installed, but is not online");
        }
    }

    private boolean annotated(String name) {
        return metadata.at("annotations").keys().contains(ANNOTATION + name);
    }
}
