package ingot.importer;

/** The features that an inventory may ask of an install, and that an import can't carry over. */
enum Feature {
    RAID(
            "RAID, which ingot doesn't set up; make the volume first, and name it in rootDisk",
            "(hardware|software|hw|sw|os|boot|root)?raid(level|type|mode|config|configuration)?",
            "jbod|hba|noraid|nonraid"),
    VLAN("a VLAN; write it in interfaces", "(host|os|node)?vlans?(id|ids|tag)?", "0|untagged|native"),
    BOND("a bond; write it in interfaces", "(bond|bonding|lacp)\\d*(mode|members|mac\\d*)?", "0"),
    MTU("an MTU; write it in interfaces", "mtu", "1500");

    /** The words that tell the operator what the host would lack. */
    final String remark;

    private final String headings;
    private final String harmless;

    /**
     * Describes a feature. Both patterns match text in lower case, without spaces and punctuation.
     *
     * @param headings the headings of the columns that are about this feature
     * @param harmless the values that do not ask for it
     */
    Feature(String remark, String headings, String harmless) {
        this.remark = remark;
        this.headings = headings;
        this.harmless = harmless;
    }

    boolean isColumn(String heading) {
        return Column.word(heading).matches(headings);
    }

    /** Returns whether a value asks for the feature. To be safe, a value that is not understood does. */
    boolean isAskedBy(String value) {
        return !Column.word(value).matches("|n|no|off|false|disabled|" + harmless);
    }
}
