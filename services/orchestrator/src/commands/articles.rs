//! `SubmitArticle`, `ListArticles` and `RemoveArticle`.

use daymarch_api::internal::Receipt;
use daymarch_api::v1::*;
use daymarch_chassis::store::{Key, Reader, Rows};
use daymarch_chassis::{Caller, Retry, random_bytes};
use daymarch_text::is_invisible;

use super::{Error, Reply, Sender, Transaction, quota};
use crate::campaign::Change;
use crate::tables::ARTICLES;

const LONGEST_TITLE: usize = 100;
const LONGEST_TEXT: usize = 4000;
/// For one issue, of a seat and of a game master.
const MOST: [usize; 2] = [3, 20];

/// Those of a turn that the caller has written, or for a game master all.
pub fn list(rows: &Reader, caller: &Caller, turn: u32) -> Reply<Vec<Article>> {
    let mut articles = rows.all(&ARTICLES, &Key::of(&caller.campaign()?.id).number(turn))?;
    articles.retain(|article| caller.is_game_master() || article.author == author(caller));
    for article in &mut articles {
        article.author.truncate(article.author.find('/').unwrap_or(article.author.len()));
    }
    Ok(articles)
}

/// The seat, and which of its occupants: nobody who takes it over learns what the last one wrote unsigned.
fn author(caller: &Caller) -> &str {
    caller.0.holder.split_once('/').map_or(&caller.0.holder, |(_campaign, occupant)| occupant)
}

async fn listed(tx: &Transaction, caller: &Caller, turn: u32) -> Reply<Vec<Article>> {
    let caller = caller.clone();
    tx.read(move |rows, _| list(rows, &caller, turn)).await
}

pub async fn submit(mut tx: Transaction, sender: Sender, req: SubmitArticleRequest) -> Reply<SubmitArticleResponse> {
    let input = match tx.repeat(&sender).await? {
        Some(input) => input,
        None => add(&mut tx, &sender, req).await?,
    };
    let Receipt { turn, summary: ids, .. } = tx.receipt(input).await?;
    let article = listed(&tx, &sender.caller, turn).await?.into_iter().find(|article| ids.contains(&article.id));
    Ok(SubmitArticleResponse { article: Some(article.ok_or(Error::UnknownArticle)?) })
}

async fn add(tx: &mut Transaction, sender @ Sender { caller, .. }: &Sender, req: SubmitArticleRequest) -> Reply<u64> {
    tx.expect_running()?;
    if !tx.settings().public {
        return Err(Error::NoGazette.into());
    }
    let title = plain_text(&req.title).split_whitespace().collect::<Vec<_>>().join(" ");
    let text = plain_text(&req.text);
    if !(1..=LONGEST_TITLE).contains(&title.chars().count()) || !(1..=LONGEST_TEXT).contains(&text.chars().count()) {
        return Err(Error::BadArticle { title: LONGEST_TITLE, text: LONGEST_TEXT }.into());
    }
    let (turn, by_game_master) = (tx.progress.turn, caller.is_game_master());
    let most = MOST[usize::from(by_game_master)];
    if listed(tx, caller, turn).await?.iter().filter(|article| article.author == caller.actor()).count() >= most {
        return Err(Error::TooManyArticles { most }.into());
    }
    quota::spend(tx, caller, 1, title.len() + text.len()).await?;
    let mut signature = String::new();
    if !by_game_master && !req.unsigned {
        let mut names = tx.ask_map(tx.judgement(None), Retry::Limited).await?.names;
        signature = names.remove(&caller.0.faction).unwrap_or_else(|| caller.0.faction.clone());
    }
    // A number would tell when it was written, and so perhaps by whom.
    let id = format!("{turn}-{}", hex::encode(random_bytes::<4>()));
    let input = tx.record_action(sender, "article");
    tx.put_receipt(input, Receipt { turn, summary: vec![id.clone()], ..Receipt::default() });
    let author = author(caller).into();
    tx.changes.push(Change::Article(Article { id, turn, title, text, signature, by_game_master, author }));
    tx.commit().await.map(|()| input)
}

/// Without what neither a page nor a feed can show.
fn plain_text(text: &str) -> String {
    let is_kept = |c: &char| match c {
        '\n' | '\t' | '\u{200c}' | '\u{200d}' => true,
        _ => !c.is_control() && !is_invisible(*c) && !matches!(c, '\u{fffe}' | '\u{ffff}'),
    };
    text.chars().filter(is_kept).collect::<String>().trim().into()
}

/// It can be done after the campaign has ended, since the page stays.
pub async fn remove(mut tx: Transaction, sender: Sender, req: RemoveArticleRequest) -> Reply<RemoveArticleResponse> {
    if tx.repeat(&sender).await?.is_none() {
        let turn = req.article.split('-').next().and_then(|turn| turn.parse().ok()).ok_or(Error::UnknownArticle)?;
        let article = listed(&tx, &sender.caller, turn).await?.into_iter().find(|article| article.id == req.article);
        tx.changes.push(Change::RemoveArticle(article.ok_or(Error::UnknownArticle)?));
        // The audit log is opened to all in the end, and must not say who wrote an unsigned one.
        match sender.caller.is_game_master() {
            true => tx.record_audited(&sender, "remove-article", req.article),
            false => tx.record_action(&sender, "remove-article"),
        };
        tx.commit().await?;
    }
    Ok(RemoveArticleResponse {})
}
