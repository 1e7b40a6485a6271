package ingot.importer;

import ingot.importer.Remarks.Kind;
import java.util.ArrayList;
import java.util.List;

/** Reads the hosts of OpenShift's install-config.yaml. */
final class InstallConfig {
    private InstallConfig() {}

    static boolean is(YamlWalker document) {
        return document.text("kind").isEmpty()
                && (document.at("platform").present()
                        || document.at("baseDomain").present());
    }

    static List<ImportedHost> read(YamlWalker document, Remarks remarks) {
        String file = document.place().file();
        List<YamlWalker> entries = document.at("platform", "baremetal", "hosts").items();
        if (entries.isEmpty()) {
            remarks.add(Kind.LEFT_OUT, file, "this install-config has no list under platform.baremetal.hosts");
            return List.of();
        }
        remarks.add(
                Kind.DROPPED,
                file,
                "OpenShift's own settings, its pull secret and its SSH key; ingot doesn't install OpenShift");
        List<ImportedHost> hosts = new ArrayList<>();
        for (YamlWalker entry : entries) {
            ImportedHost host = ImportedHost.named(entry.text("name"), entry.place(), remarks);
            if (host == null) continue;
            Metal3Fields.read(entry, host);
            pools(document, entry.text("role"))
                    .forEach(pool -> Metal3Fields.architecture(pool.text("architecture"), host));
            if (!entry.text("role").isEmpty()) host.dropped("role");
            host.login(entry.text("bmc", "username"), entry.at("bmc").password("password"));
            if (entry.at("networkConfig").take()) network(entry.at("networkConfig"), host);
            entry.unread().forEach(host::dropped);
            hosts.add(host);
        }
        return hosts;
    }

    /** Returns the machine pools that a host of that role may be put in. */
    private static List<YamlWalker> pools(YamlWalker document, String role) {
        List<YamlWalker> pools = new ArrayList<>();
        if (!role.equals("worker")) pools.add(document.at("controlPlane"));
        if (!role.equals("master")) pools.addAll(document.at("compute").items());
        return pools;
    }

    /**
     * Reads a host's NMState, which can say much more than a Host. Only a single static address outside any VLAN is
     * carried over, with its gateway and name servers.
     */
    private static void network(YamlWalker config, ImportedHost host) {
        List<YamlWalker> addresses = new ArrayList<>();
        boolean tagged = false;
        for (YamlWalker port : config.at("interfaces").items()) {
            List<YamlWalker> own = port.at("ipv4", "address").items();
            addresses.addAll(own);
            tagged |= !own.isEmpty() && port.text("type").equals("vlan");
            port(port, host);
        }
        List<YamlWalker> routes = config.at("routes", "config").items();
        if (addresses.size() > 1) host.unmet.add(ImportedHost.FURTHER_ADDRESSES);
        if (!routes.stream().allMatch(InstallConfig::isDefault))
            host.unmet.add("the routes other than the default one");
        if (addresses.size() != 1 || tagged) {
            host.dropped("networkConfig, which is not one static IPv4 address outside a VLAN");
            return;
        }
        host.dropped(
                "networkConfig (bonds, MTU, routes), but for its address, gateway and name servers, which go to the boot port");
        host.set("address", addresses.get(0).text("ip"));
        String gateway = routes.stream()
                .filter(InstallConfig::isDefault)
                .map(route -> route.text("next-hop-address"))
                .findFirst()
                .orElse("");
        List<String> dns = config.at("dns-resolver", "config", "server").texts();
        Subnet.attach(host, addresses.get(0).text("prefix-length"), gateway, dns);
    }

    private static void port(YamlWalker port, ImportedHost host) {
        switch (port.text("type")) {
            case "", "ethernet" -> {}
            case "bond" -> host.unmet.add(Feature.BOND.remark);
            case "vlan" -> host.unmet.add(Feature.VLAN.remark);
            default -> host.unmet.add("an interface that is no port, bond or VLAN");
        }
        if (Feature.MTU.isAskedBy(port.text("mtu"))) host.unmet.add(Feature.MTU.remark);
        if (port.at("ipv6", "address").present()) host.unmet.add(ImportedHost.FURTHER_ADDRESSES);
    }

    private static boolean isDefault(YamlWalker route) {
        return route.text("destination").equals("0.0.0.0/0");
    }
}
