import design from './design.js';

const WORDS = {
  title: ['Shelf', '本棚', 'الرف'],
  books: ['Books', '本', 'الكتب'],
  lists: ['Lists', 'リスト', 'القوائم'],
  addBook: ['Shelve', '本を追加', 'أضف كتابا'],
  addList: ['Create', 'リストを作成', 'أنشئ قائمة'],
  name: ['Name', '名前', 'الاسم'],
  save: ['Save', '保存', 'حفظ'],
  cancel: ['Cancel', 'キャンセル', 'إلغاء'],
  rename: ['Rename', '名前を変更', 'إعادة تسمية'],
  remove: ['Delete', '削除', 'حذف'],
  sure: ['Is it to go for good?', '本当に削除しますか？', 'هل تريد حذفها نهائيا؟'],
  none: ['Nothing yet', 'まだありません', 'لا شيء بعد'],
  loading: ['Loading…', '読み込み中', 'جار التحميل'],
  saving: ['Saving…', '保存中', 'جار الحفظ'],
  notSaved: ['That could not be saved.', '保存できませんでした。', 'تعذر الحفظ.'],
  shared: ['Shared', '共有', 'مشتركة'],
};
const column = { ja: 1, ar: 2 }[design.language] ?? 0;
export default Object.fromEntries(Object.entries(WORDS).map(([key, words]) => [key, words[column]]));
