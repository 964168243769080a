//! The signatures that a handler may have.
//!
//! The expansion mentions the function once, as `returned(function(argument(event)))`. So a wrong
//! argument and a wrong return type are one error each, and a reply may borrow from the event.

use crate::event::{Event, EventType, for_each_event};
use crate::host::registry::At;
use crate::reply::host_set::HostSet;
use crate::reply::{Answer, ReplyFor, Rewrite};
use std::fmt::Display;
use std::marker::PhantomData;

pub trait EventAt {
    type Event;
}

macro_rules! events_by_place {
    ($($(#[$_doc:meta])* $name:ident($_inner:ident),)*) => {$(
        impl EventAt for At<{ crate::event::Kind::$name as usize }> {
            type Event = crate::event::$name;
        }
    )*};
}
for_each_event!(events_by_place);

#[diagnostic::on_unimplemented(
    message = "a `{E}` hook takes `&{E}`, not `{Self}`",
    label = "write `&{E}`, or change the event in `#[hook]`"
)]
pub trait Argument<'a, E> {
    fn from_event(event: &'a E) -> Self;
}

#[diagnostic::do_not_recommend]
impl<'a, E> Argument<'a, E> for &'a E {
    fn from_event(event: &'a E) -> Self {
        event
    }
}

pub fn argument<'a, E, A: Argument<'a, E>>(event: &'a E) -> A {
    A::from_event(event)
}

/// What a return type says about its handler, without the type's lifetimes.
pub trait Shape: 'static {
    const REPLY_HOSTS: Option<u32>;
    const IS_FALLIBLE: bool;
}

#[derive(Debug)]
pub struct Observes;
#[derive(Debug)]
pub struct Replies<H>(PhantomData<H>);
#[derive(Debug)]
pub struct Fallible<S>(PhantomData<S>);

impl Shape for Observes {
    const REPLY_HOSTS: Option<u32> = None;
    const IS_FALLIBLE: bool = false;
}

impl<H: HostSet + 'static> Shape for Replies<H> {
    const REPLY_HOSTS: Option<u32> = Some(H::BITS);
    const IS_FALLIBLE: bool = false;
}

impl<S: Shape> Shape for Fallible<S> {
    const REPLY_HOSTS: Option<u32> = S::REPLY_HOSTS;
    const IS_FALLIBLE: bool = true;
}

#[derive(Debug)]
pub struct Returned<S>(Result<Answer<Rewrite>, String>, PhantomData<S>);

#[cfg(feature = "tokio")]
impl<S> Returned<S> {
    pub(super) fn error(cause: String) -> Self {
        Self(Err(cause), PhantomData)
    }
}

#[diagnostic::on_unimplemented(
    message = "a `{E}` hook cannot return `{Self}`",
    label = "return `()` or `Reply<{E}>`, alone or in an `Option`, or in a `Result` whose error is `Display`"
)]
pub trait Return<E> {
    type Shape: Shape;

    fn erase(self) -> Returned<Self::Shape>;
}

#[diagnostic::do_not_recommend]
impl<E> Return<E> for () {
    type Shape = Observes;

    fn erase(self) -> Returned<Observes> {
        Returned(Ok(Answer::default()), PhantomData)
    }
}

#[diagnostic::do_not_recommend]
impl<E, H: HostSet + 'static> Return<E> for ReplyFor<E, H> {
    type Shape = Replies<H>;

    fn erase(self) -> Returned<Replies<H>> {
        Returned(Ok(self.answer), PhantomData)
    }
}

#[diagnostic::do_not_recommend]
impl<E, T: Return<E>> Return<E> for Option<T> {
    type Shape = T::Shape;

    fn erase(self) -> Returned<T::Shape> {
        self.map_or_else(|| Returned(Ok(Answer::default()), PhantomData), T::erase)
    }
}

#[diagnostic::do_not_recommend]
impl<E, T: Return<E>, X: Display> Return<E> for Result<T, X> {
    type Shape = Fallible<T::Shape>;

    fn erase(self) -> Returned<Self::Shape> {
        // The alternate form makes `anyhow` and its kin include the error's causes.
        Returned(
            self.map_err(|error| format!("{error:#}"))
                .and_then(|value| value.erase().0),
            PhantomData,
        )
    }
}

pub fn returned<E, R: Return<E>>(value: R) -> Returned<R::Shape> {
    value.erase()
}

#[derive(Debug)]
pub struct Typed<E, S>(pub fn(&E) -> Returned<S>);

#[expect(
    private_interfaces,
    reason = "the expansion must satisfy this trait, and never calls it"
)]
pub trait Callable: Sync {
    fn call(&self, event: &Event) -> Result<Answer<Rewrite>, String>;
}

#[expect(private_interfaces, reason = "as on the trait")]
impl<E: EventType, S> Callable for Typed<E, S> {
    fn call(&self, event: &Event) -> Result<Answer<Rewrite>, String> {
        self.0(&E::wrap(event.clone())).0
    }
}
