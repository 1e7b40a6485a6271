package ingot.simulator.ipmi;

import ingot.bmc.Bmc;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Guid;
import ingot.fleet.BootMode;
import ingot.simulator.Chassis;
import ingot.simulator.Fault;
import io.vertx.core.buffer.Buffer;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicInteger;

/** Answers the IPMI commands that concern the machine: power, boot options, identity and the event log. */
final class Controller implements IpmiBmc.Responder {
    static final int BOOT_FLAGS = 5;
    private static final int VALID = 0x80;
    static final int EFI = 0x20;
    private static final int NETWORK = 0x04;
    static final int DISK = 0x08;
    private static final int CD = 0x14;
    private static final int COOLING_FAULT = 0x08;
    private static final int MAIN_POWER_FAULT = 0x08;
    private static final int INTRUSION = 0x01;

    private final Chassis chassis;
    private final SelLog log;
    private final AtomicInteger changes = new AtomicInteger();

    Controller(Chassis chassis, InstantSource clock) {
        this.chassis = chassis;
        this.log = new SelLog(clock, chassis.isOn());
    }

    int changes() {
        return changes.get();
    }

    @Override
    public Buffer respond(Command command, Buffer data) {
        // A machine may switch itself off, and doesn't tell its BMC.
        log.observe(chassis.isOn());
        return switch (command) {
            case GET_CHASSIS_STATUS ->
                Bytes.of(
                        Code.OK,
                        (chassis.isOn() ? 1 : 0) | (chassis.has(Fault.POWER_FAULT) ? MAIN_POWER_FAULT : 0),
                        0,
                        (chassis.has(Fault.UNHEALTHY) ? COOLING_FAULT : 0)
                                | (chassis.has(Fault.CHASSIS_OPEN) ? INTRUSION : 0));
            case CHASSIS_CONTROL -> control(data.getByte(0));
            case SET_SYSTEM_BOOT_OPTIONS -> setBootOption(data);
            case GET_SYSTEM_BOOT_OPTIONS -> bootOption(data.getByte(0) & 0x7f);
            // The answer gives firmware 1.00, IPMI 2.0, a chassis, a FRU, a SEL, an SDR repository and no known maker.
            case GET_DEVICE_ID -> Bytes.of(Code.OK, 0x20, 1, 1, 0, 0x02, 0x8e, 0, 0, 0, 0, 0);
            case GET_SYSTEM_GUID ->
                Bytes.of(Code.OK).appendBuffer(Guid.write(chassis.hardware().uuid()));
            case GET_FRU_INVENTORY_AREA_INFO, READ_FRU_DATA -> FruDevice.respond(chassis.hardware(), command, data);
            case GET_SDR_REPOSITORY_INFO -> RecordRepository.info(RecordRepository.SENSOR_DATA);
            case RESERVE_SDR_REPOSITORY -> Bytes.of(Code.OK, 1, 0);
            case GET_SDR -> RecordRepository.read(RecordRepository.SENSOR_DATA, data);
            case GET_SEL_INFO -> RecordRepository.info(log.entries());
            case GET_SEL_ENTRY -> RecordRepository.read(log.entries(), data);
            default -> Bytes.of(Code.INVALID_COMMAND);
        };
    }

    private Buffer control(int action) {
        changes.incrementAndGet();
        switch (action) {
            case 0, 5 -> setPower(false);
            case 1 -> setPower(true);
            case 2, 3 -> {
                if (!chassis.isOn()) return Bytes.of(Code.NOT_IN_THIS_STATE);
                setPower(false);
                setPower(true);
            }
            default -> {
                return Bytes.of(Code.INVALID_FIELD);
            }
        }
        return Bytes.of(Code.OK);
    }

    private void setPower(boolean on) {
        if (!chassis.has(Fault.POWER_STUCK)) chassis.setPower(on);
        log.observe(chassis.isOn());
    }

    private Buffer setBootOption(Buffer data) {
        int parameter = data.getByte(0) & 0x7f;
        // The parameters below the boot flags are locks, timers and acknowledgements, which have no effect here.
        if (parameter != BOOT_FLAGS) return Bytes.of(parameter < BOOT_FLAGS ? Code.OK : Code.PARAMETER_NOT_SUPPORTED);
        if (data.length() < 6) return Bytes.of(Code.INVALID_LENGTH);
        changes.incrementAndGet();
        BootMode mode = (data.getByte(1) & EFI) != 0 ? BootMode.UEFI : BootMode.BIOS;
        switch ((data.getByte(1) & VALID) == 0 ? 0 : data.getByte(2) & 0x3c) {
            case 0 -> chassis.setBootOverride(null);
            case NETWORK -> chassis.setBootOverride(new Chassis.BootOverride(Bmc.BootDevice.NETWORK, mode));
            case DISK -> chassis.setBootOverride(new Chassis.BootOverride(Bmc.BootDevice.DISK, mode));
            case CD -> chassis.setBootOverride(new Chassis.BootOverride(Bmc.BootDevice.CD, mode));
            default -> {
                return Bytes.of(Code.INVALID_FIELD);
            }
        }
        return Bytes.of(Code.OK);
    }

    private Buffer bootOption(int parameter) {
        if (parameter != BOOT_FLAGS) return Bytes.of(Code.PARAMETER_NOT_SUPPORTED);
        Chassis.BootOverride override = chassis.bootOverride();
        int flags = override == null ? 0 : VALID | (override.mode() == BootMode.UEFI ? EFI : 0);
        int device = override == null
                ? 0
                : switch (override.device()) {
                    case NETWORK, HTTP -> NETWORK;
                    case DISK -> DISK;
                    case CD -> CD;
                };
        return Bytes.of(Code.OK, 1, BOOT_FLAGS, flags, device, 0, 0, 0);
    }
}
