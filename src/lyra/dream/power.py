"""Whether the machine is running on its battery."""


def on_battery() -> bool:
    import psutil

    try:
        battery = psutil.sensors_battery()
    except (AttributeError, OSError, NotImplementedError):  # this system cannot tell
        return False
    return battery is not None and battery.power_plugged is False
