package ingot.status.host;

import ingot.status.Text;

/** The stages of an install, in order. */
public enum Stage {
    BMC,
    NETWORK_BOOT,
    INSTALL,
    FIRST_BOOT,
    JOIN;

    @Override
    public String toString() {
        return Text.camel(name(), false);
    }
}
