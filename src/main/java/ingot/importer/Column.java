package ingot.importer;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The meanings that a spreadsheet's column can have. Each has two patterns: the headings that can mean nothing else,
 * and the vague ones that count only if no column has a better heading.
 */
enum Column {
    NAME("(host|node|server|machine|device|system)name|fqdn", "name|host|node|server|machine|(ncn)?xname"),
    BMC_ADDRESS("BMC(IP|host|hostname|url|endpoint)?", "(management|mgmt)(IP|url)"),
    BMC_MAC("BMC(nic|lan|port)?MAC|MACBMC", "(management|mgmt)MAC"),
    BMC_PROTOCOL("BMC(protocol|driver)", "protocol"),
    USERNAME("BMC(user|username|login)", "user|username|login"),
    PASSWORD("BMC(password|passwd|pass|pwd|pw)", "password|passwd|pass|pwd"),
    BOOT_MAC(
            "(boot|bootstrap|pxe|primary|provisioning)(nic|port)?MAC",
            "(host|nic|nic1|eth0|eno1|lan|admin|nmn)?MAC|mac1|macaddress1"),
    BOOT_MODE("bootmode", ""),
    SECURE_BOOT("(uefi)?secureboot(enabled)?", ""),
    ARCHITECTURE("(cpu|processor)?(arch|architecture)", ""),
    /** Omnia's group of nodes, whose name ends in their architecture. */
    FUNCTIONAL_GROUP("functionalgroupname", ""),
    ADDRESS("(host|node|server|os|primary|static)IP", "(admin|nmn)?IP"),
    NETMASK("netmask|subnetmask|prefixlength", "mask|prefix"),
    GATEWAY("(default)?gateway", "gw|router"),
    DNS("nameservers?|dnsservers?", "dns"),
    RACK("rack(name|id|no|number)?", "cabinet"),
    DISK("(root|install|boot|os)(disk|device)", "disk"),
    DISK_SERIAL("(root|install|boot|os)?diskserial(number|no)?", ""),
    SERIAL("(system|chassis|server)serial(number|no)?|servicetag", "serial(number|no)?|sn");

    private static final Pattern REDFISH_NAMES = Pattern.compile("(redfish|idrac|ilo|xcc).*");

    /** The spellings of particular tools. A table that also has a common heading for the field means that one. */
    private static final Pattern RARE =
            compile(".*(xname|bootstrap|admin|nmn|ip4).*|BMC\\d.*|BMC(nic|lan|port)MAC|MACBMC");

    @SuppressWarnings("ImmutableEnumChecker") // Pattern is immutable.
    private final Pattern exact;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Pattern vague;

    Column(String exact, String vague) {
        this.exact = compile(exact);
        this.vague = compile(vague);
    }

    private static Pattern compile(String headings) {
        return Pattern.compile(headings.replace("BMC", "(bmc|ipmi|redfish|idrac|drac|ilo|xcc|imm|cimc|irmc|oob)\\d*")
                .replace("MAC", "mac(addr|address)?")
                .replace("IP", "((ip|ip4|ipv4)(addr|address)?|addr|address)"));
    }

    /**
     * Returns how well a heading fits this meaning, or 0 if it does not. A common heading beats a rare one or a NetBox
     * custom field, and within each group an exact heading beats a vague one.
     */
    int fit(String heading) {
        String word = word(heading);
        if (word.isEmpty()) return 0;
        int fit = exact.matcher(word).matches() ? 2 : vague.matcher(word).matches() ? 1 : 0;
        boolean rare =
                RARE.matcher(word).matches() || heading.toLowerCase(Locale.ROOT).startsWith("cf_");
        return fit == 0 || rare ? fit : fit + 2;
    }

    /** Returns whether this column identifies a machine. A row that fills no such column is not a host. */
    boolean identifies() {
        return this == BMC_ADDRESS || this == BMC_MAC || this == BOOT_MAC;
    }

    /** Returns whether a heading or a cell names Redfish, or a kind of BMC that ships with IPMI switched off. */
    static boolean saysRedfish(String text) {
        return REDFISH_NAMES.matcher(word(text)).matches();
    }

    /** Returns text in lower case, without spaces, punctuation, or the prefix of NetBox's custom fields. */
    static String word(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("^cf_|[^\\p{L}\\p{N}]", "");
    }
}
