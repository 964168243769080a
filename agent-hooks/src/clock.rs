//! The time of day, without a calendar library.

use std::time::{Duration, UNIX_EPOCH};

/// Now, in UTC, as in `2026-01-31T09:05:00.000Z`.
pub(crate) fn timestamp() -> String {
    format(UNIX_EPOCH.elapsed().unwrap_or_default())
}

/// The same form for any time. Texts in it sort as their times do.
pub(crate) fn format(since_1970: Duration) -> String {
    // A payload can hold any number. A longer year would sort first, and take hours to count up to.
    const END_OF_9999: Duration = Duration::from_millis(253_402_300_799_999);
    let since_1970 = since_1970.min(END_OF_9999);
    let seconds = since_1970.as_secs();
    let (mut year, mut month, mut days) = (1970_u64, 1, seconds / 86_400);
    loop {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let length = match month {
            2 => 28 + u64::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if days < length {
            break;
        }
        days -= length;
        (year, month) = (year + month / 12, month % 12 + 1);
    }
    format!(
        "{year}-{month:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z",
        days + 1,
        seconds / 3600 % 24,
        seconds / 60 % 60,
        seconds % 60,
        since_1970.subsec_millis()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_absurd_time_is_the_last_that_sorts() {
        assert_eq!(format(Duration::MAX), "9999-12-31T23:59:59.999Z");
    }

    #[test]
    fn dates_around_leap_days() {
        for (millis, text) in [
            (0, "1970-01-01T00:00:00.000Z"),
            (951_868_799_999, "2000-02-29T23:59:59.999Z"),
            (1_735_689_599_007, "2024-12-31T23:59:59.007Z"),
            (4_107_542_400_000, "2100-03-01T00:00:00.000Z"),
        ] {
            assert_eq!(format(Duration::from_millis(millis)), text);
        }
    }
}
