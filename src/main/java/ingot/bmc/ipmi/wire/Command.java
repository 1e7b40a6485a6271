package ingot.bmc.ipmi.wire;

/** The IPMI commands that the driver or the simulator uses, named as in the specification. */
public enum Command {
    GET_CHASSIS_STATUS(0x00, 0x01),
    CHASSIS_CONTROL(0x00, 0x02),
    SET_SYSTEM_BOOT_OPTIONS(0x00, 0x08),
    GET_SYSTEM_BOOT_OPTIONS(0x00, 0x09),
    GET_DEVICE_ID(0x06, 0x01),
    GET_SYSTEM_GUID(0x06, 0x37),
    GET_CHANNEL_AUTHENTICATION_CAPABILITIES(0x06, 0x38),
    SET_SESSION_PRIVILEGE_LEVEL(0x06, 0x3b),
    CLOSE_SESSION(0x06, 0x3c),
    GET_USER_ACCESS(0x06, 0x44),
    GET_USER_NAME(0x06, 0x46),
    SET_USER_PASSWORD(0x06, 0x47),
    ACTIVATE_PAYLOAD(0x06, 0x48),
    DEACTIVATE_PAYLOAD(0x06, 0x49),
    GET_PAYLOAD_INSTANCE_INFO(0x06, 0x4b),
    GET_FRU_INVENTORY_AREA_INFO(0x0a, 0x10),
    READ_FRU_DATA(0x0a, 0x11),
    GET_SDR_REPOSITORY_INFO(0x0a, 0x20),
    RESERVE_SDR_REPOSITORY(0x0a, 0x22),
    GET_SDR(0x0a, 0x23),
    GET_SEL_INFO(0x0a, 0x40),
    GET_SEL_ENTRY(0x0a, 0x43);

    final int function;
    final int number;

    Command(int function, int number) {
        this.function = function;
        this.number = number;
    }
}
